# shellcheck shell=bash
# What the scripts beside this file share. They set ROOT before they read it.

say() { echo "sallyport: $*" >&2; }

die() {
  say "$*"
  exit 1
}

require() { # PROGRAM HOW-TO-GET-IT
  command -v "$1" >/dev/null || die "$1 is not installed; $2"
}

is_jdk_25() {
  [[ -x $1/bin/javac ]] && grep -qsE '^JAVA_VERSION="25([.+-][^"]*)?"' "$1/release"
}

# Sets JAVA_HOME to a JDK 25, whichever JDK is the default.
use_jdk_25() {
  local candidate on_path=
  if command -v javac >/dev/null; then
    on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
  fi
  for candidate in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${HOME:-}"/.local/share/mise/installs/java/* \
    {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  die "no JDK 25 found. Install one (package openjdk-25-jdk, or Temurin 25 from https://adoptium.net), or set JAVA_HOME to it."
}

maven() {
  require mvn "install Maven 3.8 or later"
  (cd "$ROOT" && mvn --batch-mode --no-transfer-progress "$@")
}

install_packages() { # FOLDER
  require npm "install Node.js 20 or later"
  if [[ ! $ROOT/$1/node_modules/.package-lock.json -nt $ROOT/$1/package-lock.json ]]; then
    say "installing the packages of $1"
    (cd "$ROOT/$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  fi
}

# The real MCP servers and the scripted agent, which the examples and the tests run.
install_example_tools() {
  local tools=$ROOT/deploy/examples/tools
  install_packages deploy/examples/tools
  export PATH=$tools/bin:$tools/node_modules/.bin:$PATH
}

# The benchmarks and the long fault campaign are programs among the tests.
build_test_programs() {
  use_jdk_25
  "$ROOT/bin/package" >&2
  maven --quiet test-compile dependency:build-classpath -Dmdep.outputFile=target/test-classpath >&2
}

test_program() { # CLASS ARGUMENT...
  (cd "$ROOT" && "$JAVA_HOME/bin/java" -XX:+UseSerialGC -Xmx3g --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    -Djava.util.logging.manager=org.jboss.logmanager.LogManager -cp "target/test-classes:target/classes:$(<target/test-classpath)" "dev.sallyport.$1" "${@:2}")
}
