from engine.operations.idempotency import MAX_KEY_LENGTH as MAX_KEY_LENGTH
from engine.operations.idempotency import KeyReused as KeyReused
from engine.operations.idempotency import receipt_for as receipt_for
