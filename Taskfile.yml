version: "3"

tasks:
  link:
    desc: Install the programs and link every agent host that is installed
    deps: [install]
    cmd: scratchpad setup {{.CLI_ARGS}}

  link-claude:
    desc: Install the programs and link Claude Code
    deps: [install]
    cmd: scratchpad setup claude

  link-omp:
    desc: Install the programs and link omp
    deps: [install]
    cmd: scratchpad setup omp

  unlink:
    desc: Unlink the hosts; the notes stay
    cmd: scratchpad unlink {{.CLI_ARGS}}

  install:
    internal: true
    cmd: cargo install --locked --path .

  check:
    desc: Check formatting and lints of the Rust code
    cmds:
      - cargo fmt --all --check
      - cargo clippy --workspace --all-targets --locked -- -D warnings

  check-workflow:
    desc: Lint the release workflow (needs actionlint)
    cmd: actionlint

  validate-claude:
    desc: Validate the plugin and the marketplace with Claude Code
    cmds:
      - claude plugin validate --strict plugin
      - claude plugin validate --strict .claude-plugin/marketplace.json

  test:
    desc: Run the Rust tests
    cmd: cargo test --workspace --locked {{.CLI_ARGS}}

  test-hosts:
    desc: Lint the scripts and the TypeScript, and test in the real hosts (installs them from npm)
    cmds:
      - cargo build --locked
      - .ci/hosts {{.CLI_ARGS}}

  test-browser:
    desc: Lint the page's scripts and styles, and test it in Chromium (installs Playwright from npm)
    cmds:
      - cargo build --locked
      - .ci/browser {{.CLI_ARGS}}

  test-windows:
    desc: Build for Windows, and run the tests of the three programs under Wine (needs MinGW and Wine)
    cmd: scripts/test-windows {{.CLI_ARGS}}

  fuzz:
    desc: Fuzz the parsers for three minutes each, or those named after -- (needs cargo-fuzz and a C++ compiler)
    cmd: fuzz/run {{.CLI_ARGS}}

  bench:
    desc: Run the benchmarks on a release build
    cmd: cargo bench --locked --bench bench -- {{.CLI_ARGS}}

  soak:
    desc: Look for lost lines in long random histories and under injected faults (needs Linux, git and strace)
    cmd: cargo bench --locked --bench soak -- {{.CLI_ARGS}}

  dist:
    desc: Build the archive and the npm packages for this platform into dist/ (on Linux, needs micromamba)
    cmd: bash scripts/dist
