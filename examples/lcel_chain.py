"""One LCEL chain for all users. The subject comes with each call."""

from handbook import ALICE, BOB
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from stand_ins import indexed_handbook, quoting_model

from langchain_ntk import LocalEmbeddings, NTKVectorStore

PROMPT = ChatPromptTemplate.from_template("Answer from these passages:\n{context}\n\n{question}")


def build_chain(store: NTKVectorStore, llm):
    retriever = store.as_retriever(k=3, mode="hybrid")
    context = retriever | (lambda documents: "\n".join(d.page_content for d in documents))
    return (
        {"context": context, "question": RunnablePassthrough()} | PROMPT | llm | StrOutputParser()
    )


if __name__ == "__main__":
    with indexed_handbook() as uri, NTKVectorStore(LocalEmbeddings(), uri=uri) as store:
        chain = build_chain(store, quoting_model)
        for subject in (ALICE, BOB):
            answer = chain.invoke(
                "What is the raise budget?", {"configurable": {"subject": subject}}
            )
            print(f"{subject.id}: {answer}")
