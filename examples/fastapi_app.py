"""A FastAPI route that takes the subject from the request's credentials, never from its body."""

from typing import Annotated

from fastapi import Depends, FastAPI, HTTPException
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.testclient import TestClient
from handbook import ALICE, BOB
from lcel_chain import build_chain
from stand_ins import indexed_handbook, quoting_model

from langchain_ntk import LocalEmbeddings, NTKVectorStore
from ntk_core import InputError, Subject

SIGNED_IN = {"alices-token": ALICE, "bobs-token": BOB}  # stands in for your identity provider


def caller(bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]) -> Subject:
    if bearer.credentials not in SIGNED_IN:
        raise HTTPException(401)
    return SIGNED_IN[bearer.credentials]


def build_app(store: NTKVectorStore, llm) -> FastAPI:
    app, chain = FastAPI(), build_chain(store, llm)

    @app.get("/ask")
    async def ask(question: str, subject: Annotated[Subject, Depends(caller)]) -> str:
        return await chain.ainvoke(question, {"configurable": {"subject": subject}})

    @app.exception_handler(InputError)
    def bad_request(request, error: InputError) -> JSONResponse:
        return JSONResponse({"code": error.code, "message": str(error)}, 400)

    return app


if __name__ == "__main__":
    with indexed_handbook() as uri, NTKVectorStore(LocalEmbeddings(), uri=uri) as store:
        client = TestClient(build_app(store, quoting_model))
        for token, subject in SIGNED_IN.items():
            headers = {"Authorization": f"Bearer {token}"}
            answer = client.get(
                "/ask", params={"question": "What is the raise budget?"}, headers=headers
            )
            print(f"{subject.id}: {answer.json()}")
        print(
            "stranger:",
            client.get("/ask?question=pay", headers={"Authorization": "Bearer x"}).status_code,
        )
