"""Time per step, for `explain`, the audit hook and OpenTelemetry."""

import sys
from collections.abc import Mapping
from time import perf_counter, time_ns


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._started = self._last = perf_counter()
        self._laps: list[tuple[str, float, float]] = []

    def lap(self, step: str) -> None:
        now = perf_counter()
        self.seconds[step] = self.seconds.get(step, 0.0) + now - self._last
        self._laps.append((step, self._last, now))
        self._last = now

    def trace(self, name: str, attributes: Mapping[str, int], error_code: str | None) -> None:
        """Record a span, with one inside it for each step.

        They are made afterwards, since the steps of a batch's searches interleave in one thread.
        """
        if (trace := sys.modules.get("opentelemetry.trace")) is None:  # so nothing is listening
            return
        tracer, offset = trace.get_tracer("ntk"), time_ns() - 1e9 * perf_counter()
        whole = tracer.start_span(name, start_time=int(offset + 1e9 * self._started))
        if whole.is_recording():
            whole.set_attributes(attributes)
            if error_code:
                whole.set_status(trace.StatusCode.ERROR, error_code)
            within = trace.set_span_in_context(whole)
            for step, start, end in self._laps:
                part = tracer.start_span(
                    f"ntk.{step}", within, start_time=int(offset + 1e9 * start)
                )
                part.end(int(offset + 1e9 * end))
        whole.end()
