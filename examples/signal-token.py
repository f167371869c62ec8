"""Prints the input of a signal that decides an approval or answers a question. It needs no library.

STELLWERK_KEY=sw_... python3 signal-token.py KEY_ID '{"id": "apr_...", "decision": "approve"}'
"""

import base64
import hashlib
import hmac
import json
import os
import sys


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def signal_token(key: str, key_id: str, claims: dict) -> str:
    header = {"alg": "HS256", "typ": "JWT", "kid": key_id}
    signed = ".".join(encode(json.dumps(part).encode()) for part in (header, claims))
    # The secret is the 32 bytes of the hash, and not its hexadecimal text.
    secret = hashlib.sha256(key.encode()).digest()
    return signed + "." + encode(hmac.digest(secret, signed.encode(), "sha256"))


if __name__ == "__main__":
    key_id, claims = sys.argv[1], json.loads(sys.argv[2])
    token = signal_token(os.environ["STELLWERK_KEY"], key_id, claims)
    print(json.dumps({"id": claims["id"], "token": token}))
