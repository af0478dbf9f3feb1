# From the project's root: docker compose -f deploy/compose.yaml up -d --build
name: markov
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # Put MARKOV_SECRET_KEY in here yourself: the container cannot add it.
    env_file: ../.env
    environment:
      MARKOV_DATA_DIR: /data
    volumes:
      - data:/data
      # Apart from the data, since erasures do not reach backups.
      - backups:/backups
    # Docker restarts on any exit code, so a bad token would otherwise be retried in a loop.
    command: ["--pause-on-fault"]
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    logging:
      driver: local
volumes:
  data:
  backups:
