"""The words by which authors tell what a task, a variable or a person is for."""

import re
from functools import cached_property

from engine.definition.keys import fold


def words_of(name: str) -> str:
    """`leave.numberOfDays` gives `leave number of days`."""
    return " ".join(fold(re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=[0-9])|[_.$-]", " ", name)).split())


class _Words:
    def __init__(self, english: str, others: str) -> None:
        self._source = rf"(?<![a-z])(?:{'|'.join(english.split())})(?![a-z])|{'|'.join(others.split())}"

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Slow to compile, and every command for files imports these."""
        return re.compile(self._source)

    def occur_in(self, name: str) -> bool:
        return bool(self._pattern.search(words_of(name)))

    def are(self, name: str) -> bool:
        return bool(self._pattern.fullmatch(words_of(name).strip(" .!。")))


YES = _Words("yes y true ja", "예 네 はい 是 是的")  # not a message
NO = _Words("no n false nein", "아니[오요] いいえ 否 不是")  # not a message
OTHERWISE = _Words(r"otherwise else default other", r"그\s?외 기타 その他 それ以外 否[则則] 其[他它]")  # not a message
APPROVING = _Words(
    r"approv\w+ review\w* verif\w+ check\w* sign\w* authori[sz]\w+ decid\w+ assess\w* audit\w* validat\w+",
    "승인 결재 검토 심사 承認 決裁 審査 [审審][批核查] 批准 核准 [会會][签簽] [签簽]核 [复複覆]核",
)
NEEDING = _Words(r"need\w* requir\w+ necessary", "필요 必要 要否 需")
COMPARING = _Words(
    r"(?:more|less)\sthan\s\d+", r"(?:[大小][于於]|超[过過])\s?\d \d.{0,4}(?:以[上下]|未満|이[상하]|초과|미만)"
)
# As the first task of a process.
APPLYING = _Words(
    r"^(?:submit|apply|fill|request|new) ^(?:create|enter|write|draft|complete)\s.*(?:request|application|claim|form)",
    "신청 기안 상신 起案 申[请請] 填[写寫报報] 提交 [发發]起 [请請]假 [报報][销銷]",
)
REVISING = _Words(
    r"^re\s?(?:submit|apply) ^(?:adjust|revise|amend|modify|correct|edit|fix|rework)"
    r"\s.*(?:request|application|claim|form)",
    r"재(?:신청|상신) (?:신청|기안)서?\s?(?:수정|보완) 再申請 申請書?の?修正 "
    "^(?:重新|[调調]整|修改).*(?:申[请請]|[单單]|提交)",
)
HANDLING = _Words(
    r"handl\w+ process\w* receiv\w+",
    "처리 접수 확인 受付 確認 [处處処办辦受]理 [确確][认認] 接收 [经經]理 主管 [领領][导導]",
)
AGAIN = _Words(r"re\s?(?:appl|submi|sen[dt]|tr[yi])\w*", "재(?:신청|상신|제출) 再(?:申請|提出) 重新")
TELLING = _Words(  # not a message
    r"notif\w+ inform e?\s?mail message notice archiv\w+ record log status close result",
    "결과 [结結]果 통[지보] 알림 메일 기록 通知 連絡 メール [记記][录錄録] [邮郵]件 [归歸存][档檔] 抄送",
)
REMINDING = _Words(
    r"remind\w* notif\w+ e?\s?mail", "알림 독촉 메일 通知 催促 督促 リマイン メール 提醒 催[办辦] [邮郵]件"
)
REQUESTER = _Words(
    r"(?:process\s)?(?:initiator|requeste?o?r|applicant|submitter|starter|claimant|originator|applier|proposer)"
    r"(?:\s(?:user|id|name|email|login))* (?:apply|start|request|submit)\s?user(?:\s?(?:id|name))? "
    r"(?:started|created|requested|submitted)\sby",
    "(?:신청|요청|기안)[자인] (?:申[请請]|[发發]起|提交|起案|起票)[人者]",
)
EMPLOYEE = _Words(r"employee(?:\s(?:id|name|email))?", "직원 사원 社員 従業員 [员員]工")
MANAGER = _Words(
    r"(?:assigned\s)?(?:(?:line|direct)\s)?(?:manager|supervisor)(?:\s(?:user|id|name|email))*",
    "직속\\s?상사 上長 直[属屬]上[级級]",
)
SOMEBODY = _Words(
    r"(?:task\s|candidate\s)?(?:assignee|user|username|group|person|item)s?(?:\s(?:id|name|list|\d+)s?)*", "担当者"
)
# Variables that hold what an approver said.
VERDICT = _Words(  # not a message
    r"approv(?:e|ed|al) reject\w* decision outcome verdict agree\w* accept\w* pass(?:ed)? opinion",
    "승인 결재 반려 承認 却下 [审審][批核] 同意 通[过過] 意[见見]",
)
# Variables that hold what was found or chosen in the step before.
FINDING = _Words(  # not a message
    r"result action operation flag audit\w* status choice answer response msg message flow branch ok valid "
    r"correct complete success\w* available sufficient enough eligible \w{3,}ed$",
    "결과 판정 [结結]果 判定 状態 [状狀][态態]",
)
# Variables that describe a request, even where their values are codes such as 1 and 2.
SORT = _Words(  # not a message
    r"type kind category level grade role priority days? amount",
    "종류 유형 구분 일수 種別 区分 日数 [类類][型别別] [级級][别別] 天[数數]",
)
COUNTER = _Words(  # not a message
    r"retry retries attempts? counter reminders? loop instances", "재시도 リトライ 重[试試]"
)
# Numbers that a step works out.
MEASURE = _Words(  # not a message
    "score rating risk balance remaining stock votes? (?:approved?|agree|pass|reject)\\scount",
    "점수 スコア 点数 [评評]分 分[数數]",
)
