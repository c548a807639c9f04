"""Viewflow flows: a View and a Switch per state, on the stock Process and Task models."""

from django.contrib.auth.models import User
from viewflow import this
from viewflow.workflow import flow

from benchmarks.peers.work import CLOSED, MEMBERS, RULES, START


def build(name, restrict):
    nodes = {"__module__": __name__, "start": flow.StartHandle().Next(getattr(this, START)), CLOSED: flow.End()}
    for user, state in MEMBERS:
        gate = flow.Switch()
        for outcome, target in RULES[state].items():
            gate = gate.Case(getattr(this, target), lambda act, o=outcome: act.process.data["outcome"] == o)
        nodes[state] = restrict(flow.View(lambda request: None), user, state).Next(getattr(this, f"{state}_gate"))
        nodes[f"{state}_gate"] = gate
    return type(flow.Flow)(name, (flow.Flow,), nodes)


def assigned(view, user, _role):
    owner = User(pk=user)
    return view.Assign(lambda _: owner)


ClaimFlow = build("ClaimFlow", lambda view, _user, role: view.Permission(f"viewflow.{role}"))
AssignedFlow = build("AssignedFlow", assigned)
