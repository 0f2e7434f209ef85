# One image for every part. compose.yaml gives each its command.
FROM node:22-bookworm-slim AS wheel
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN python3 -m venv /build && /build/bin/pip wheel --no-cache-dir --no-deps --wheel-dir /wheel .

FROM python:3.11-slim-bookworm
# osmium, which reads the rescue's maps, links to it.
RUN apt-get update && apt-get install -y --no-install-recommends libexpat1 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=wheel /wheel /wheel
COPY requirements.txt /wheel/
RUN pip install --no-cache-dir --constraint /wheel/requirements.txt \
        "$(echo /wheel/forkyard-*.whl)[s3]" \
    && useradd --create-home --uid 1000 forkyard \
    && install -d -o forkyard /data
USER 1000
ENV FORKYARD_HOME=/data/home FORKYARD_CACHE=/data/cache HF_HOME=/data/models
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["forkyard"]
CMD ["web", "--host", "0.0.0.0"]
