# Build from the repository's root: docker build -f deploy/Dockerfile -t chipleader .
FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 CHIPLEADER_HOME=/data

COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt

COPY pyproject.toml README.md /src/
COPY league /src/league
COPY tournaments /src/tournaments
COPY points /src/points
COPY templates /src/templates
COPY fixtures /src/fixtures
RUN pip install --no-deps /src \
    && useradd --uid 10001 --home-dir /data chipleader \
    && install -d -o chipleader -g chipleader -m 700 /data

USER chipleader
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["chipleader", "serve", "--host", "0.0.0.0"]
