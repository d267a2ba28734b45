#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>

namespace nightlight::cli {
namespace {

Control control;
std::atomic<int> status_while_loading = 0;

void stop(int /*signal*/) {
    if (!control.rendering) ::_exit(status_while_loading);
    control.stop = true;
}

void save(int /*signal*/) { control.save = true; }

void wake(int /*signal*/) { control.was_suspended = true; }

void handle(int signal, void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART;
    ::sigaction(signal, &action, nullptr);
}

}  // namespace

Control& steer_by_signals(int early_exit_status) {
    status_while_loading = early_exit_status;
    struct sigaction hangup {};
    ::sigaction(SIGHUP, nullptr, &hangup);
    handle(SIGHUP, hangup.sa_handler == SIG_IGN ? save : stop);
    handle(SIGINT, stop);
    handle(SIGTERM, stop);
    handle(SIGUSR1, save);
    handle(SIGCONT, wake);
    // A closed pipe or a limit on file size then fails one write instead of ending the render.
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
    return control;
}

}  // namespace nightlight::cli
