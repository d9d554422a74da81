"""A two-node Slurm on the loopback of a network namespace, with its own key and files."""

import contextlib
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from network import Network
from support import BUILD, CROWDED, ROOT, run, start, wait_until

# Placing the ranks is the job of the scripts under test.
PLACEMENT = re.compile("rmaps|hwloc")
CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
MailProg=/bin/true
NodeName=DEFAULT CPUs=2 Sockets=1 CoresPerSocket=2
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=7001
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=7002
PartitionName=idle Nodes=ALL Default=YES
PartitionName=compute Nodes=ALL
"""


class Slurm:
    def __init__(self, folder, namespace):
        self.enter = ["ip", "netns", "exec", namespace]
        self.environment = {
            **{name: value for name, value in CROWDED.items() if not PLACEMENT.search(name)},
            "SLURM_CONF": str(folder / "slurm.conf"),
            "KMEANS_BUILD_DIR": str(BUILD),
            # Two nodes of one host name must not try to share memory.
            "OMPI_MCA_btl": "tcp,self",
            "OMPI_MCA_btl_tcp_if_include": "lo",
            "PMIX_MCA_gds": "hash",
        }

    def run(self, *command, env={}, **options):
        return run(*self.enter, *command, env={**self.environment, **env}, **options)

    def submit(self, *arguments, **options):
        return self.run(ROOT / "slurm/submit", "--parsable", *arguments, **options).stdout.strip()

    def job(self, number):
        shown = self.run("scontrol", "--oneliner", "show", "job", number).stdout
        return dict(re.findall(r"(\S+?)=(\S*)", shown))

    def finish(self, number):
        """Waits for the job's end, sparing it the two minutes that a requeued job is held."""

        def ended():
            job = self.job(number)
            if (job["JobState"], job["Reason"]) == ("PENDING", "BeginTime"):
                # A node refuses a job that starts in the second in which its last run was revoked.
                time.sleep(2)
                self.run("scontrol", "update", f"JobId={number}", "StartTime=now", status=None)
            return job["JobState"] in ("COMPLETED", "FAILED", "TIMEOUT", "CANCELLED") and job

        return wait_until(ended)


@contextlib.contextmanager
def private_slurm():
    with tempfile.TemporaryDirectory() as name, Network(1) as network:
        folder = Path(name)
        slurm = Slurm(folder, network.hosts[0])
        (folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder))
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "munge.key").write_bytes(os.urandom(128))
        daemons = []

        def daemon(*command):
            with open(folder / "daemons.log", "a") as log:
                options = dict(env=slurm.environment, stdout=log, stderr=subprocess.STDOUT)
                daemons.append(start(*slurm.enter, *command, **options))

        def idle_nodes():
            return slurm.run("sinfo", "-hN", "-p", "compute", "-t", "idle", status=None).stdout

        try:
            files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
            daemon("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
            wait_until((folder / "munge.socket").exists)
            daemon("slurmctld", "-D")
            for node in ("n1", "n2"):
                (folder / node).mkdir()
                daemon("slurmd", "-D", "-N", node)
            wait_until(lambda: len(idle_nodes().splitlines()) == 2, seconds=60)
            yield slurm
        finally:
            for process in daemons:
                process.kill()
                process.wait()
            print((folder / "daemons.log").read_text())
