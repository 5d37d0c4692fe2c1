"""Serves Nutshell on a free loopback port, prints the port, and exits when stdin closes."""

import os
import socket
import sys
import threading
import types

# Nutshell imports every Lightning backend. This one needs a large SDK, and is never used here.
spark = types.ModuleType("cashu.lightning.sparkl2")
spark.SparkL2Wallet = None
sys.modules[spark.__name__] = spark

import uvicorn
from cashu.core.base import Unit
from cashu.core.settings import VERSION, settings
from cashu.mint.app import app
from cashu.mint.startup import ledger


@app.post("/operator/rotate")
async def rotate(short_id: bool):
    # Before 0.20 a keyset had a version 00 id, whose secrets are derived in another way.
    settings.version = "0.19.0" if short_id else VERSION
    keyset = await ledger.rotate_next_keyset(Unit.sat, input_fee_ppk=settings.mint_input_fee_ppk)
    return keyset.id


def exit_with_parent():
    sys.stdin.read()
    os._exit(0)


class Server(uvicorn.Server):
    async def startup(self, sockets):
        await super().startup(sockets)
        print(f"listening on port {sockets[0].getsockname()[1]}.", flush=True)


threading.Thread(target=exit_with_parent, daemon=True).start()
tls = dict(zip(["ssl_keyfile", "ssl_certfile"], sys.argv[1:]))
config = uvicorn.Config(app, log_level="warning", timeout_keep_alive=600, **tls)
Server(config).run([socket.create_server(("127.0.0.1", 0))])
