"""What a name says of how a request ends, in English, Korean, Japanese and Chinese."""

import re

from engine.definition.keys import fold
from engine.definition.spec.process import Ending

_Patterns = tuple[tuple[Ending, str], ...]  # They take long to compile, so that waits until one is used.


def _words(english: str, others: str) -> str:
    """English counts only as whole words. The other languages do not put spaces round theirs."""
    return rf"(?:(?<![a-z])(?:{'|'.join(english.split())})(?![a-z])|{'|'.join(others.split())})"


_CONSENT = _words(  # not a message
    r"approve[ds]? accept(?:ed|s)? agreed? grant(?:ed)? pass(?:ed)? authori[sz]ed? allow(?:ed)? confirm(?:ed)? "
    r"signed success(?:ful(?:ly)?)? succeeded ok(?:ay)? valid eligible genehmigt",
    "승인 동의 통과 합격 허가 가결 수락 적합 적격 채용 찬성 성공 "
    "承認 承諾 許可 可決 採用 採択 受理 適合 "
    "通[过過] 同意 批准 核准 合格 接受 [录錄][用取] 成功 [赞贊賛]成",
)
_FINISH = _words(  # not a message
    "completed? done closed finished resolved verified final$ archived",
    "완료 종료 종결 완결 完了 終了 完結 クローズ 完成 [办辦][结結] [归歸][档檔]",
)
_REFUSAL = _words(  # not a message
    r"reject(?:ed|s)? den(?:y|ied|ies) refuse[ds]? decline[ds]? (?:dis|un)approved? disagreed? disallow(?:ed)? "
    r"turn(?:ed)?\sdown dismissed vetoed unsuccessful ineligible unqualified disqualified abgelehnt ablehnen",
    "반려 거절 거부 기각 부결 각하 불허 탈락 반송 반대 却下 否認 棄却 拒否 否[決决] 差し?戻 見送 お断り 謝絶 "
    "[驳駁]回 拒[绝絕絶批收] [被婉]拒 退回 打回 退件 反[对対對]",
)
_CANCELLING = _words(  # not a message
    r"cancel(?:s|l?ed|l?ing|l?ation)? withdr(?:aw[ns]?|ew|awal) abandon(?:ed)? abort(?:ed)? expired? expiration expiry "
    r"timed?\s?out superseded obsolete discard(?:ed)? g[ai]ven?\sup revoked? retract(?:ed)? recalled void(?:ed)? "
    r"lapsed shelved dropped duplicate",
    r"취소 철회 포기 만료 중단 (?:^|(?:기안|상신|결재|신청)\s?)회수(?:됨)?$ "
    "取り?消 取り?下 引き?戻 廃案 中止 キャンセル 辞退 期限切れ "
    "撤回 撤[销銷] 作[废廢] 放[弃棄] [终終]止 [过過]期 超[时時] 失效",
)
# These yield to cancelling, as in "Cancelled: no answer".
_FAILURE = _words(  # not a message
    r"rejection denial refusal disapproval fail(?:ed|s|ure)? invalid nok ng", "실패 불가 失[敗败] 不可 不[准準批]"
)
_NEGATIVE = _words(r"error killed lost not cannot never no nein \w+n['’]t", "아니[오요] いいえ ^否$")  # not a message
_BAD_NEWS = f"(?:{_REFUSAL}|{_CANCELLING}|{_words('rejections? errors? fail(?:ed|ures?) lost', '실패 失[敗败]')})"


def _negated(words: str) -> str:
    before = r"(?:(?<![a-z])(?:not?|non|never|without)|n['’]t)\s(?:be(?:en)?\s)?"
    # These syllables also end words, such as 환불, 출장비, 재무부 and 보안.
    korean = r"(?<![환지])불|미|부(?=적|동)|(?<![가-힣])(?:[비부]|안\s?)"
    prefix = rf"{korean}|[不未非][予能被获獲]?|[没沒]有?|[无無]法"
    after = r"\s?(?:[되하받]지\s?[않못]|안\s?[됨함되]|못|없|불가)"
    suffix = "(?:され|し|でき)(?:ない|ず|ません|なかった)|せず|なし|不可"
    return f"(?:{before}|{prefix}){words}|{words}(?:{after}|{suffix})"


_WORK = _words(  # not a message
    "review check(?:ing)? request form policy date fee report rate handling",
    "검토 확인 대기 심사 요청 수수료 審査 確認 待ち 依頼 料 [审審][核批]中?$",
)
_EITHER = r"\s?(?:/|・|\bor\b|또는|または|或者?)\s?"
_ASKS = rf"\?$|是否|可否|여부|{_CONSENT}{_EITHER}{_REFUSAL}|{_REFUSAL}{_EITHER}{_CONSENT}"
# Phrases in which the words above say nothing of an ending.
_BESIDE_THE_POINT = (  # not a message
    "|".join((
        _negated(_BAD_NEWS),
        rf"(?:pending|awaiting|cash|approve|accept|同意|批准)\s?{_BAD_NEWS}",
        rf"(?!cancel\b|withdraw\b|reject|den|refuse|decline){_BAD_NEWS}(?<!ed)(?<!wn)\s?{_WORK}",
        rf"{_CANCELLING}(?<!ed)\s?(?:request\s|신청\s?|申[请請]已?)?{_CONSENT}",
        r"\bnot? (?:\w+ ){0,2}(?:needed|required|necessary)\b|\bnot (?:yet|started|urgent)\b.*",
        r"\bno(?:\.| ?\d)|lost (?:and|&) found",
        r"\bno (?:objections?|issues?|problems?|changes?|findings?|concerns?|defects?|risks?|further)\b",
        r"반려\s?(?:동물|견|묘|식물)|불가[피결]|不可[欠避抗]|중단기|不[准準][确確备備]",
    ))
)  # fmt: skip
# Signing off is also the name of a step, as in 팀장 결재, so it counts only by itself.
_YES = _words(
    "yes", r"^(?:예|네|はい|是|결재|전결|대결|재가|합의|決裁|専決|代決|了承)(?:\s?완료|함|됨|する|済み?|完了)?$"
)
_REFUSING: _Patterns = (
    ("denied", _REFUSAL),
    ("cancelled", _CANCELLING),
    ("denied", f"{_FAILURE}|{_negated(_CONSENT)}"),
)
_KINDS: _Patterns = (
    *_REFUSING,
    ("denied", f"{_NEGATIVE}|{_negated(_FINISH)}"),
    ("complete", _FINISH),
)
_VERDICTS: _Patterns = (*_REFUSING, ("complete", _CONSENT))


def _telling_words(name: str) -> str:
    """Of a label, a key or a variable such as `notApproved`."""
    words = " ".join(fold(re.sub("(?<=[a-z])(?=[A-Z])|[_-]", " ", name)).split())
    return "" if re.search(_ASKS, words) else re.sub(_BESIDE_THE_POINT, " ", words).strip()


def _first(patterns: _Patterns, name: str) -> Ending | None:
    words = _telling_words(name)
    return next((kind for kind, pattern in patterns if re.search(pattern, words)), None)


def suggested_kind(name: str) -> Ending | None:
    """For a state or an ending."""
    return _first(_KINDS, name)


def verdict_in(name: str) -> Ending | None:
    """For a branch, where a bare No or "Not over 500" refuses nothing. Consent gives complete."""
    return _first(_VERDICTS, name)


def is_bare_consent(name: str) -> bool:
    return bool(re.fullmatch(_CONSENT, _telling_words(name)))


def says_yes(name: str) -> bool:
    """Approved, say. That alone does not close a request, so it suggests no kind."""
    agrees = verdict_in(name) == "complete" or re.search(_YES, _telling_words(name))
    return bool(agrees) and suggested_kind(name) in (None, "complete")
