# ttt-lab and Python, for agents that cannot be trusted: see docs/teaching.md.
FROM rust:1-slim-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source --root /built

FROM python:3.12-slim-bookworm
# The packages that agents may import.
RUN pip install --no-cache-dir numpy
COPY --from=build /built/bin/ttt-lab /usr/local/bin/
ENTRYPOINT ["ttt-lab"]
