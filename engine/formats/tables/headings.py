"""The headings that we write, and those that people do."""

import re

from engine.definition.keys import fold
from engine.messages import say

# A file gets them in English, so that it reads back whatever its writer's language.
HEADINGS: dict[str, str] = {
    "path": "STATE.OUTCOME",
    "track": say("Track"),
    "state": say("State"),
    "outcome": say("Outcome"),
    "next": say("Next state"),
    "role": say("Role"),
    "condition": say("Condition"),
    "phase": say("Phase"),
    "kind": say("Kind"),
    "disabled": say("Disabled"),
    "process": say("Process"),
    "ends": say("Ends as"),
    "qualifiers": say("Qualifiers"),
    "disabled_qualifiers": say("Disabled qualifiers"),
    "state_label": say("State label"),
    "outcome_label": say("Outcome label"),
    "track_label": say("Track label"),
    "process_label": say("Process label"),
}
IGNORED = "ignored"
JUDGED = "judged"  # a Condition column, in which whatever is no plain comparison is left to a person

# In English, Korean, Japanese, and simplified and traditional Chinese.
_OTHER_HEADINGS = {  # not a message
    "state": """from, from state, from status, current state, current status, status, old status, old state, source,
        source state, source status, step, from step, current step, stage, current stage, state name,
        상태, 현재 상태, 현 상태, 이전 상태, 시작 상태, 출발 상태, 변경 전 상태, 상태명, 단계, 현재 단계,
        状態, 現在の状態, 現状態, 現在状態, 状態名, ステータス, 現在のステータス, 現ステータス, 遷移元, 遷移元の状態,
        遷移元状態, 遷移前の状態, 遷移前状態, ステップ, 現在のステップ, 工程, 現在の工程, 工程名,
        状态, 当前状态, 现状态, 现态, 原状态, 源状态, 起始状态, 步骤, 当前步骤, 节点, 当前节点, 环节, 当前环节,
        狀態, 目前狀態, 當前狀態, 現在狀態, 原狀態, 步驟, 目前步驟, 關卡""",
    "outcome": """action, action name, event, transition, transition name, trigger, decision, result, button, operation,
        결과, 동작, 액션, 행동, 행위, 조치, 처리, 처리 결과, 작업, 결정, 이벤트, 전이, 버튼,
        結果, アクション, 操作, 処理, 動作, 行動, 判断, 判定, イベント, トリガー, 遷移, ボタン,
        结果, 动作, 行为, 事件, 决定, 处理, 处理结果, 审批结果, 审批动作, 按钮, 行為, 決定, 處理, 按鈕""",
    "next": """to, to state, to status, next, next status, next step, next stage, new state, new status, target,
        target state, target status, to step, go to, goes to, leads to, moves to, destination, resulting state, option,
        다음, 다음 상태, 다음 단계, 이후 상태, 변경 상태, 변경 후 상태, 도착 상태, 목표 상태, 결과 상태,
        次の状態, 次状態, 次のステータス, 次ステータス, 次のステップ, 遷移先, 遷移先の状態, 遷移先状態, 遷移後の状態,
        遷移後状態, 次の工程, 次工程, 行き先,
        下一状态, 下一个状态, 下个状态, 下一步状态, 目标状态, 新状态, 后续状态, 次态, 下一步, 下一步骤,
        下一节点, 下一环节, 下一狀態, 下一個狀態, 下個狀態, 目標狀態, 新狀態, 下一步驟, 下一關卡""",
    "role": """who, by, actor, group, owner, responsible, performer, approver, assignee, assigned to, allowed,
        allowed role, allowed by, allowed for, allowed to, allowed group, permitted, permitted role, permission,
        authorized, authorised, authorized role, who can, who may, who can do it, who decides, decided by, decider,
        done by, performed by, approved by, responsible role, responsibility, user role, role name, team, department,
        역할, 담당, 담당자, 담당 부서, 담당 역할, 수행자, 수행 주체, 주체, 행위자, 실행자, 처리자, 승인자, 결재자,
        결재권자, 승인권자, 전결권자, 승인 부서, 결재 부서, 책임자, 권한, 권한자, 허용, 허용 역할, 부서, 그룹,
        役割, 担当, 担当者, 担当部署, 実行者, 実施者, 処理者, 操作者, 作業者, 承認者, 決裁者, 責任者, ロール, 権限,
        判断者, 承認権限者, 決裁権限者, 権限者, 承認部署, 承認部門,
        审批部门, 审核部门, 处理部门, 责任部门, 審批部門, 審核部門,
        許可, 部署, グループ, 角色, 执行者, 执行人, 执行角色, 操作人, 操作角色, 处理人, 办理人, 经办人, 审批人,
        审核人, 审批角色, 负责人, 责任人, 权限, 允许, 允许角色, 部门,
        執行者, 執行人, 處理人, 承辦人, 審批人, 審核人, 簽核人, 負責人, 權限, 允許, 部門""",
    "condition": """guard, when, if, only if, only when, criteria, 조건, 분기 조건, 전이 조건, 승인 조건,
        条件, 分岐条件, 遷移条件, 承認条件, 分支条件, 流转条件, 审批条件, 判断条件, 條件, 分支條件""",
    "track": "트랙, トラック, 並行フロー, 轨道, 軌道",
    "phase": "구간, 페이즈, フェーズ, 阶段, 階段",
    "kind": "state kind, state type, 종류, 상태 유형, 種類, 種別, 状态类型, 狀態類型",
    "disabled": "child disabled, is disabled, inactive, 비활성, 無効, 禁用, 停用",
    "process": "context, workflow, process name, 프로세스, 워크플로, プロセス, ワークフロー, 流程, 流程名称, 流程名稱",
    "ends": "ends, 종결 상태",
}
# not a message
_ASIDES = """no, number, id, row, comment, note, remark, description, detail, 번호, 순번, 비고, 설명, 메모,
    番号, 項番, 備考, 説明, メモ, コメント, 序号, 编号, 备注, 说明, 描述, 序號, 編號, 備註, 說明"""


def squeezed(heading: str) -> str:
    """Without case, spacing, a remark in brackets, a number or a plural."""
    return re.sub(r"\([^()]*\)|[\W\d_]", "", fold(heading[:80])).rstrip("s")


MEANINGS = {
    squeezed(heading): meaning
    for meaning, ours in HEADINGS.items()
    for heading in (ours, *filter(None, _OTHER_HEADINGS.get(meaning, "").split(",")))
}
# Columns that are for a table's readers, and say nothing of how the process runs.
ASIDES = frozenset({"", *map(squeezed, _ASIDES.split(","))})
