# shellcheck shell=bash
# debug.sh gdb|lldb TEST PREFIX COMMAND... runs COMMAND in the debugger, types what follows the
# prompt in TEST's lines for PREFIX, and has FileCheck compare the whole session with those lines.

debugger=$1 test=$2 prefix=$3
shift 3
mapfile -t commands < <(sed -nE "s/^$prefix(-[A-Z]+)?: +\($debugger\) //p" "$test")

if [[ $debugger == gdb ]]; then
  arguments=(-nx -batch -ex 'set breakpoint pending on' -ex 'set print thread-events off')
  for command in "${commands[@]}"; do
    arguments+=(-ex "echo (gdb) $command\\n" -ex "$command")
  done
  arguments+=(--args)
else
  # A container may not let it.
  arguments=(--no-lldbinit --batch -o 'settings set target.disable-aslr false')
  for command in "${commands[@]}"; do
    arguments+=(-o "$command")
  done
  arguments+=(--)
fi
"$debugger" "${arguments[@]}" "$@" 2>&1 </dev/null |
  FileCheck "$test" --check-prefix="$prefix" \
    --implicit-check-not='{{error:|Error|No symbol "}}'
