import pytest

from engine.definition.editing.endings import says_yes, suggested_kind

NAMES = {
    "denied": """Rejected, REQUEST_DENIED, Declined, Turned down, Not approved, notApproved, Not hired,
        Unapproved, No, Wasn't accepted, Non-approved, Check failed, Cancellation rejected, Reject request,
        Rejection completed, No budget, Rejected by approver, Not completed, 반려, 반려됨, 반려 완료, 승인 거부,
        부결, 불승인, 미승인, 승인되지 않음, 승인 안 됨, 승인 불가, 불합격, 아니오, 却下, 否認, 不承認, 非承認,
        承認しない, 承認されず, 差し戻し, 不採用, いいえ, 驳回, 駁回, 已拒绝, 拒絕, 不同意, 审批不通过,
        審核未通過, 不予批准, 没有通过, 否决, 不批准, 否, 拒绝申请, 반대, 反对, 反対,
        기안 반려, 경비반려, 서류불합격, 심사부적합, 안 승인, 差戻し""",
    "cancelled": """Cancelled, Canceled, Withdrawn, Cancel request, Timed out, Expired, Cancelled: no answer,
        Duplicate, 취소, 취소 완료, 승인 취소, 철회됨, 取り下げ, 取消, キャンセル完了, 中止, 已撤回, 撤销, 撤銷,
        作废, 作廢, 取消申请, 기안취소, 회수, 상신 회수, 引き戻し""",
    "complete": "Done, Completed, Closed, 처리 완료, 完了, 已完成, 辦結",
    None: """Approved, End, Booked, Notified, Notice sent, Denim ordered, Denis, Failover, Form no. 5,
        Lost and found, Not rejected, No objection, No errors, No approval needed, Not yet approved,
        Not started, Duplicate check, Cancellation review, Cancellation approved, Approve cancellation,
        Cash withdrawal, Approve or reject, Rejected?, Pending cancellation, Incomplete, Nominated,
        반려동물 등록, 승인 여부, 승인/반려, 취소 승인, 취소 불가, 반려되지 않음, 취소 검토, 承認可否,
        承認・却下, 却下されない, 不可欠, キャンセル待ち, 是否通过, 未被拒绝, 销假, 同意取消, 结束,
        보안 승인, 환불승인, 출장비승인, 재무부승인, 채권회수, 미결재""",
}


def _listed(names):
    return [name.strip() for name in names.split(",")]


@pytest.mark.parametrize("kind", NAMES)
def test_a_name_suggests_how_it_closes(kind):
    assert {name: found for name in _listed(NAMES[kind]) if (found := suggested_kind(name)) != kind} == {}


def test_consent_is_told_from_its_negation():
    assert all(map(says_yes, _listed("Approved, hrApproved, Yes, 승인, 承認済み, 同意, 審核通過, 是")))
    assert all(map(says_yes, _listed("결재, 전결, 대결, 보안 승인, 決裁, 専決, 代理承認, 決裁済")))
    assert not any(map(says_yes, _listed(f"{NAMES['denied']}, Approver, 是否通过, Not yet approved, Large")))
