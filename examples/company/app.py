"""Serves searches of what nightly.py stored: `uvicorn --factory app:create_app`.

Requests carry a JWT that is signed with JWT_SECRET, for the audience "search". With embedded
Milvus Lite, run one worker.
"""

import os
from contextlib import asynccontextmanager
from typing import Annotated

import jwt
from fastapi import Depends, FastAPI, HTTPException, Query
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from nightly import open_store

from ntk_core import InputError, Subject

PARENT_GROUPS = {"engineering": "staff", "finance": "staff", "hr": "staff"}


def create_app(model=None) -> FastAPI:
    secret, store = os.environ["JWT_SECRET"], open_store(model)

    @asynccontextmanager
    async def lifespan(app: FastAPI):
        with store:
            yield

    def caller(bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> Subject:
        try:
            claims = jwt.decode(
                bearer.credentials, secret, ["HS256"], {"require": ["exp"]}, audience="search"
            )
            return Subject.from_claims(claims, parents=PARENT_GROUPS)
        except (jwt.InvalidTokenError, InputError):
            raise HTTPException(401, headers={"WWW-Authenticate": "Bearer"}) from None

    app = FastAPI(lifespan=lifespan)

    @app.get("/search")
    async def search(
        q: str, subject: Annotated[Subject, Depends(caller)], k: Annotated[int, Query(le=50)] = 5
    ) -> list[dict]:
        try:
            hits = await store.afind(q, subject=subject, k=k, mode="hybrid")
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        return [{"source": hit.metadata["source"], "text": hit.text} for hit in hits]

    return app
