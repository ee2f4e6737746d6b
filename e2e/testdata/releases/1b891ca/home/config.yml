
executors:
  script:
    command: [sh, -ec, 'cat > "$XFILE_HOME/prompt"; . "$XFILE_HOME/script$XFILE_TASK_ID"']
    resume: [sh, -ec, 'echo "resumed $0"; cat', '{session}']
    variants:
      loud: {env: {VOLUME: "11"}}
  absent:
    command: [no-such-agent]
    args: [--quiet]
    env: {COLOUR: none}
max_running_attempts: 4
container: {image: "", cli: podman, network: none, env: [COLOUR]}
forges:
  git.example.test: {type: gitea, token_env: FORGE_TOKEN, api_url: "https://git.example.test/api/v1"}
