"""Run a command, and print its wall seconds, CPU seconds and the peak MB of its largest process.

This is a process of its own because a child's peak memory starts from that of its parent.
"""

import os
import sys
import time

start = time.perf_counter()
child = os.posix_spawnp(
    sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)]
)
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - start
peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
