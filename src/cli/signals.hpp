#pragma once

namespace kmeans {

/// From now on SIGUSR1, SIGTERM and a first SIGINT only set a flag.
void catch_stop_signals();

bool stop_signalled();

}  // namespace kmeans
