# Settings come from a file named .env beside this one: see docs/deploying.md.
name: memoryportal

x-portal: &portal
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  # For the other settings, such as those of single sign-on.
  env_file: .env
  environment:
    DATABASE_URL: postgres://portal:${POSTGRES_PASSWORD:?set it in .env}@database/portal
    MEMORYPORTAL_SECRET_KEY: ${MEMORYPORTAL_SECRET_KEY:?set it in .env}
    MEMORYPORTAL_BASE_URL: ${MEMORYPORTAL_BASE_URL:-http://127.0.0.1:8000}
    MEMORYPORTAL_EMAIL_URL: ${MEMORYPORTAL_EMAIL_URL:-}
    MEMORYPORTAL_EMAIL_FROM: ${MEMORYPORTAL_EMAIL_FROM:-memoryportal@localhost}
    # The port is published on loopback only, so whatever connects is this machine's proxy.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - data:/data
    - models:/models

services:
  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: portal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it initialises, the server answers on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=portal]
      interval: 5s
      retries: 20

  web:
    <<: *portal
    command: [serve, --web-only, --host=0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/healthz")
      start_period: 2m

  worker:
    <<: *portal
    command: [serve, --worker-only]

volumes:
  data:
  database:
  models:
