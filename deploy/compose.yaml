# The full stack, for a TLS proxy on the same host. Copy env.example to .env first; see docs/server/deployment.md.
name: chipleader

x-app: &app
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://chipleader:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/chipleader
    CELERY_BROKER_URL: redis://redis:6379/0
    CHIPLEADER_HOSTS: ${CHIPLEADER_HOSTS:?Set CHIPLEADER_HOSTS in deploy/.env}
    CHIPLEADER_HTTPS: ${CHIPLEADER_HTTPS:-true}
    CHIPLEADER_PROXIES: ${CHIPLEADER_PROXIES:-}
    CHIPLEADER_HSTS_DAYS: ${CHIPLEADER_HSTS_DAYS:-}
    CHIPLEADER_HSTS_SUBDOMAINS: ${CHIPLEADER_HSTS_SUBDOMAINS:-}
    CHIPLEADER_SECRET_KEY: ${CHIPLEADER_SECRET_KEY:-}
    CHIPLEADER_URL: ${CHIPLEADER_URL:-}
    CHIPLEADER_FROM: ${CHIPLEADER_FROM:-}
    EMAIL_URL: ${EMAIL_URL:-}
    CHIPLEADER_BACKUPS: ${CHIPLEADER_BACKUPS:-}
    CHIPLEADER_DAILY_BACKUP: ${CHIPLEADER_DAILY_BACKUP:-}
    CHIPLEADER_LOG_LEVEL: ${CHIPLEADER_LOG_LEVEL:-}
    CHIPLEADER_DEBUG: ${CHIPLEADER_DEBUG:-}
  volumes:
    # Logos, backups and the generated secret key.
    - data:/data
  logging: &logging
    driver: local

services:
  web:
    <<: *app
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 15s
      start_period: 5m
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }

  worker:
    <<: *app
    command: celery -A league.config worker --concurrency 2 --loglevel INFO
    # The web server migrates the database before it answers.
    depends_on: &after-web
      web: { condition: service_healthy }

  beat:
    <<: *app
    command: celery -A league.config beat --schedule /data/beat-schedule --loglevel INFO
    depends_on: *after-web

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: chipleader
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, chipleader]
      interval: 5s
      retries: 20
    logging: *logging

  redis:
    # It only carries the ids of jobs, which are kept in the database, so it stores nothing.
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  postgres:
