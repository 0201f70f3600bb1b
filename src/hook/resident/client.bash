# Puts one hook call to the resident process. Unless a whole answer comes back, the launcher's cold path gets the call.
# Arguments: the launcher, the entry that it runs, the resident's address file, then the launcher's own arguments.
# It starts no program on the way, and keeps to what Bash 3.2 has.
# Its variables begin with an underscore, so as not to overwrite one that the host has exported.

_launcher=$1 _entry=$2 _address=$3
shift 3
_payload='' _unread=true

# A resident that is busy with another call is not waited for: the cold path takes about as long as this.
# An old Bash counts in whole seconds, and reads a byte at a time.
if ((BASH_VERSINFO[0] >= 5)); then
  _patience=0.025 _limit=(-N 524288) _in_one_go=-N
else
  _patience=1 _limit=(-d '' -n 32768) _in_one_go=-n
fi

find_resident() {
  read -r _version _build _pid _port _client_secret _server_secret <"$_address" || return
  [[ $_version == 1 && $_entry == */"$_build"/* && $_server_secret ]] || return
  # In a container or a sandbox, the same path may be another file than the one that the resident sees.
  if [[ -d /proc/self/ns ]]; then [[ /proc/$_pid/ns/mnt -ef /proc/self/ns/mnt ]]; else kill -0 "$_pid"; fi
}

# Fails on a payload that is over the limit. Its start is kept, and the rest stays on standard input.
read_payload() {
  IFS= read -r "${_limit[@]}" _payload && return 1
  _unread=false
}

# Listing them takes a millisecond, so it is left out where the resident can read them from /proc.
list_variables() {
  _variables=()
  [[ /proc/$$ -ef /proc/self ]] && return
  for _name in $(compgen -e); do _variables+=("$_name=${!_name}"); done
  ((${#_variables[@]} > 0))
}

# Nothing but the client's secret is sent until the other end has shown its own.
converse() {
  printf '%s\n' "$_client_secret" >&3 &&
    list_variables &&
    read -r -t "$_patience" "$_in_one_go" "${#_server_secret}" _proof <&3 && [[ $_proof == "$_server_secret" ]] &&
    printf '%s\0' "${#_variables[@]}" "$$" "$PWD" "$_host" "$_event" "${_variables[@]}" "$_payload" >&3 &&
    IFS= read -r -t 25 -d '' _status <&3 && IFS= read -r -t 1 -d '' _output <&3 && IFS= read -r -t 1 -d '' _errors <&3
}

ask_resident() {
  [[ $1 == hook ]] || shift
  _host=$2 _event=$3
  find_resident && read_payload && converse 3<>"/dev/tcp/127.0.0.1/$_port"
}

trap '' PIPE
if ask_resident "$@" 2>/dev/null; then
  printf %s "$_output"
  printf %s "$_errors" >&2
  # The dots before it only kept the connection moving.
  _status=${_status##*.}
  # An advisory entry never blocks.
  [[ $1 == hook || $_status != 2 ]] || _status=1
  exit "$_status"
fi
trap - PIPE

if ! $_unread; then
  printf %s "$_payload" | "$_launcher" --cold "$@"
elif [[ $_payload ]]; then
  { printf %s "$_payload" && cat; } | "$_launcher" --cold "$@"
else
  exec "$_launcher" --cold "$@"
fi
