"""People who take requests through a process by the API, and note down every answer that they get."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from threading import Event

import requests

PROCESS = """
fields: {papers: {type: file}}
actions: {TWO_OF_RED: {by: "group:RED", count: 2}}
activities:
  TELL: {type: email, to: requester, subject: "{state}"}
  NUDGE: {type: email, to: requester, subject: Nudge}
  CALL: {type: webhook, endpoint: erp}
states:
  VOTE:
    kind: start
    outcomes:
      ATTACH: {by: requester, stays: true, edit: papers, then: CALL}
      PASS: {needs: TWO_OF_RED, next: BOTH, then: [TELL, CALL]}
  BOTH:
    tracks:
      LEFT: {states: {WORK: {kind: start, by: user:r1, outcomes: {DONE: {ends: complete, then: CALL}}}}}
      RIGHT: {states: {WORK: {kind: start, by: user:r2, outcomes: {DONE: {ends: complete}}}}}
    outcomes: {JOINED: {after: 0, when: {tracks: {all: complete}}, next: RACE, then: CALL}}
  RACE:
    outcomes:
      BY_HAND: {by: manager, next: REST, then: CALL}
      BY_CLOCK: {after: 1m, next: REST, then: CALL}
  REST:
    reminders: [{after: 1m, run: NUDGE}]
    outcomes: {RESTED: {after: 2m, next: DONE}}
  DONE: {kind: complete, on_enter: [TELL, CALL]}
"""
PEOPLE = ("requester", "r1", "r2", "boss")
MAX_LIVES = 5_000
PATIENCE_SECONDS = 120
SHARE_OF_ANSWERS_LOST = 0.1


@dataclass
class Life:
    """One request, as its people saw it. Each decision has a note of its own, by which the history is checked."""

    title: str
    id: int | None = None
    files: dict[str, bytes] = field(default_factory=dict)
    acknowledged: list[str] = field(default_factory=list)


class Client:
    """It repeats a call, on any server, until it is answered. `troubles` counts why."""

    def __init__(self, name, ports, tokens):
        self.name, self._ports, self._tokens = name, ports, tokens
        self._chance, self._session = random.Random(name), requests.Session()
        self._session.trust_env = False  # No proxy.
        self.lives, self.troubles, self.answered, self.stopping = [], Counter(), 0, Event()

    def run(self):
        twin = Client(f"{self.name} twin", self._ports, self._tokens)  # It calls at the same moment.
        with self._session, twin._session, ThreadPoolExecutor(1) as thread:
            while len(self.lives) < MAX_LIVES and not self.stopping.is_set():
                self.lives.append(Life(f"{self.name}/{len(self.lives)}"))
                self._live(self.lives[-1], partial(thread.submit, twin._decide))
        self.troubles += twin.troubles

    def _live(self, life, decide_meanwhile):
        start = {"process": "P", "title": life.title, "data": {"papers": self._with_another_file(life)}}
        request = self._post("requester", "/requests", life.title, json=start)
        life.id = request["id"]
        request = self._decide(life, request, "requester", "ATTACH", data={"papers": self._with_another_file(life)})
        request = self._decide(life, request, "r1", "PASS")
        request = self._decide(life, request, "r2", "PASS")
        left = decide_meanwhile(life, request, "r1", "LEFT/DONE")
        request = max(self._decide(life, request, "r2", "RIGHT/DONE"), left.result(), key=itemgetter("revision"))
        # A repeated call is answered with the request as it is now, which the clock may have moved on.
        if self._chance.random() < 0.6 and request["state"] == "RACE":
            # Now and then the person comes at about the moment of the timer.
            time.sleep(self._chance.uniform(0.9, 1.1) if self._chance.random() < 0.2 else 0)
            self._decide(life, request, "boss", "BY_HAND", may_be_late=True)

    def _with_another_file(self, life):
        content = self._chance.randbytes(self._chance.randrange(1, 20_000))
        life.files[self._post("requester", "/files", files={"file": ("paper.bin", content)})["reference"]] = content
        return list(life.files)

    def _decide(self, life, request, person, outcome, may_be_late=False, **more):
        note = f"{life.title} {person} {outcome}"
        body = {"revision": request["revision"], "outcome": outcome, "note": note, **more}
        answer = self._post(person, f"/requests/{life.id}/decisions", note, may_be_late, json=body)
        if answer:
            life.acknowledged.append(note)
        return answer

    def _post(self, person, path, key=None, may_be_late=False, **content):
        headers = {"Authorization": f"Bearer {self._tokens[person]}", "Idempotency-Key": key}
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < give_up_at:
            address = f"http://127.0.0.1:{self._chance.choice(self._ports)}/api/v1{path}"
            try:
                response = self._session.post(address, headers=headers, timeout=PATIENCE_SECONDS, **content)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError) as error:
                self.troubles["server down" if "refused" in str(error) else "cut off"] += 1
            else:
                # Few kills land between a commit and its answer, so some answers are also thrown away.
                if key and self._chance.random() < SHARE_OF_ANSWERS_LOST:
                    self.troubles["answer dropped"] += 1
                    continue
                if may_be_late and response.status_code == 409:
                    return None
                if response.status_code != 503:
                    assert response.ok, f"{person}, {path}: {response.status_code} {response.text}"
                    self.answered += 1
                    return response.json()
                self.troubles["told 503"] += 1
            time.sleep(0.03)
        raise AssertionError(f"{path} was not answered in {PATIENCE_SECONDS} seconds.")
