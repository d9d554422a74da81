"""Hosts on one machine: network namespaces on a bridge, with no route to anywhere else."""

import contextlib
import os
import signal

from support import MPIEXEC, ROOT, run

SUBNET = "10.77.0"
ENTER = ROOT / "tests/ops/enter_host.sh"


class Network:
    def __init__(self, count):
        self.switch = f"kmeans{os.getpid()}-switch"
        self.hosts = [f"kmeans{os.getpid()}-{i}" for i in range(count)]
        self.cleanup = contextlib.ExitStack()

    def __enter__(self):
        with contextlib.ExitStack() as cleanup:
            for name in [self.switch, *self.hosts]:
                run("ip", "netns", "add", name)
                cleanup.callback(self.remove, name)
            self.ip(self.switch, "link add bridge0 up type bridge")
            for i, host in enumerate(self.hosts):
                self.ip(self.switch, f"link add port{i} type veth peer name eth0 netns {host}")
                self.ip(self.switch, f"link set port{i} up master bridge0")
                self.ip(host, f"address add {SUBNET}.{i + 1}/24 dev eth0")
                self.ip(host, "link set eth0 up")
                self.ip(host, "link set lo up")
            self.cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self.cleanup.close()

    @staticmethod
    def ip(namespace, command):
        return run("ip", "-n", namespace, *command.split()).stdout

    @staticmethod
    def remove(namespace):
        for pid in run("ip", "netns", "pids", namespace).stdout.split():
            with contextlib.suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)
        run("ip", "netns", "delete", namespace)

    def limit(self, megabits):
        """Caps what each host sends, a second."""
        for host in self.hosts:
            rule = f"qdisc replace dev eth0 root tbf rate {megabits}mbit burst 8kb latency 2s"
            run("tc", "-n", host, *rule.split())

    def bytes_received(self, host):
        counter = "/sys/class/net/eth0/statistics/rx_bytes"
        return int(run("ip", "netns", "exec", host, "cat", counter).stdout)

    def mpiexec(self, ranks_a_host=1):
        """The start of a command that runs on all hosts, with enter_host.sh in place of ssh."""
        command = ["ip", "netns", "exec", self.hosts[0], "unshare", "--uts", "sh", "-c"]
        command += ['hostname "$0" && exec "$@"', self.hosts[0], *MPIEXEC]
        command += ["--mca", "plm_rsh_agent", ENTER, "--mca", "btl", "tcp,vader,self"]
        command += ["--mca", "if_base_do_not_resolve", "1"]
        return command + ["--host", ",".join(f"{host}:{ranks_a_host}" for host in self.hosts)]
