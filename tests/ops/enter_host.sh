#!/bin/sh
# Stands in for ssh: runs a command line in the network namespace HOST, under that host name.
host=$1
shift
exec ip netns exec "$host" unshare --uts sh -c "hostname $host && $*"
