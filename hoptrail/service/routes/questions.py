"""Answering and searching: one question, a batch, or a stream."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Body, Depends, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from hoptrail.api import Hoptrail
from hoptrail.core.answer import Answer, HopEvent, SearchResult
from hoptrail.service import logs, schemas
from hoptrail.service.problems import Problem, documented
from hoptrail.service.schemas import AnswerRequest, ExplanationEvent, SearchRequest
from hoptrail.service.state import Service, Shared, take_place, while_connected
from hoptrail.service.work import answering, searching

Asked = TypeVar("Asked", bound=SearchRequest)
AnswerBody = Annotated[AnswerRequest, Body(openapi_examples=schemas.ANSWER_EXAMPLES)]

# The place is given up before the reply is sent, so that a client's next request does not meet its last.
_QUEUED = [Depends(take_place, scope="function")]

router = APIRouter(tags=["questions"], responses=documented(400, 408, 413, 422, 429, 503, 504))


@router.post("/v1/answer", dependencies=_QUEUED)
async def answer(body: AnswerBody, service: Shared, request: Request) -> Answer:
    """Answer a question, with its evidence and its trail of hops."""
    (given,) = await _results(answering, [body], service, request)
    assert isinstance(given, Answer)
    return given


@router.post("/v1/search", dependencies=_QUEUED)
async def search(
    body: Annotated[SearchRequest, Body(openapi_examples=schemas.SEARCH_EXAMPLES)],
    service: Shared,
    request: Request,
) -> SearchResult:
    """Find the passages that answer a question."""
    return (await _results(searching, [body], service, request))[0]


@router.post("/v1/answer/batch", dependencies=_QUEUED)
async def answer_batch(
    body: Annotated[schemas.AnswerBatch, Body(openapi_examples=schemas.BATCH_EXAMPLES)],
    service: Shared,
    request: Request,
) -> schemas.Answers:
    """Answer several questions, in order and from one generation."""
    pairs = zip(body.questions, await _results(answering, body.questions, service, request), strict=True)
    return schemas.Answers([schemas.IdentifiedAnswer(**vars(given), id=item.id) for item, given in pairs])


@router.post("/v1/search/batch", dependencies=_QUEUED)
async def search_batch(
    body: Annotated[schemas.SearchBatch, Body(openapi_examples=schemas.BATCH_EXAMPLES)],
    service: Shared,
    request: Request,
) -> schemas.SearchResults:
    """Search for several questions, in order and in one generation."""
    pairs = zip(body.questions, await _results(searching, body.questions, service, request), strict=True)
    return schemas.SearchResults(
        [schemas.IdentifiedResult(**vars(found), id=item.id) for item, found in pairs]
    )


def _with_known_paths(body: AnswerBody, service: Shared) -> AnswerRequest:
    """Refuse a path that matches nothing now, since a stream's status is sent before its work starts."""
    if body.within:
        service.live.current().corpus.within(body.within)
    return body


@router.post("/v1/answer/stream", dependencies=[Depends(take_place)], response_class=EventSourceResponse)
async def answer_stream(
    body: Annotated[AnswerRequest, Depends(_with_known_paths)], service: Shared
) -> AsyncIterator[HopEvent | Answer | ExplanationEvent | Problem]:
    """Server-sent events: `hop` after each round, `answer`, then `explanation`. Or an `error`."""
    # Through a queue, so that a slow reader does not hold up the models.
    steps: asyncio.Queue[HopEvent | Answer | None] = asyncio.Queue()
    working = asyncio.create_task(service.desk.run(partial(answering, body), steps.put_nowait))
    working.add_done_callback(lambda _: steps.put_nowait(None))
    try:
        while step := await steps.get():
            yield _event_for(step)
        given = working.result()
        assert isinstance(given, Answer)
        service.record(given)
    except Exception as error:
        problem = Problem.from_error(error)
        logs.note(status=problem.status)
        yield _event("error", problem)
    finally:
        working.cancel()


async def _results(
    work: Callable[[Asked, Hoptrail], Iterator[HopEvent | SearchResult]],
    questions: Sequence[Asked],
    service: Service,
    request: Request,
) -> list[SearchResult]:
    """Each question queues in its turn, so that a batch holds nobody up."""
    pinned: list[Hoptrail] = []

    def on_first_generation(question: Asked, hoptrail: Hoptrail) -> Iterator[HopEvent | SearchResult]:
        pinned[:] = pinned or [hoptrail]
        return work(question, pinned[0])

    async def each() -> list[SearchResult]:
        last = [await service.desk.run(partial(on_first_generation, question)) for question in questions]
        return [step for step in last if isinstance(step, SearchResult)]

    results = await while_connected(request, each())
    service.record(*results)
    return results


def _event_for(step: HopEvent | Answer) -> Any:
    if isinstance(step, HopEvent):
        return _event("hop", step)
    if step.explanation_kind is None:
        return _event("answer", step)
    told = ExplanationEvent(step.explanation, step.explanation_kind, step.triples, step.timings_ms)
    return _event("explanation", told)


def _event(name: str, data: object) -> Any:
    """Typed as anything, because the route's own annotation tells OpenAPI what the data can be."""
    return ServerSentEvent(event=name, data=data)
