#include "report/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOCK_DESCRIPTOR = 3,
    INTERRUPT_CHECK_MS = 50
};

static int redirect(posix_spawn_file_actions_t *actions, const kpca_folder *folder, int output)
{
    const int copies[][2] = {
        {output, STDOUT_FILENO}, {output, STDERR_FILENO}, {folder->directory, LOCK_DESCRIPTOR}};
    int failure = posix_spawn_file_actions_addfchdir_np(actions, folder->staging);
    for (size_t i = 0; i < sizeof copies / sizeof copies[0] && !failure; i++) {
        failure = posix_spawn_file_actions_adddup2(actions, copies[i][0], copies[i][1]);
    }
    return failure
               ? failure
               : posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
}

static int start(pid_t *id, const kpca_folder *folder, char *const *arguments, int output)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    failure = redirect(&actions, folder, output);
    if (!failure) {
        failure = posix_spawnp(id, arguments[0], &actions, NULL, arguments, environ);
    }
    (void)posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* *used is the length of the line being read. Blank lines are passed over. */
static void keep_last_line(kpca_child *child, size_t *used, const char *bytes, ssize_t length)
{
    for (ssize_t i = 0; i < length; i++) {
        if (bytes[i] == '\n') {
            *used = 0;
        } else if (*used + 1 < sizeof child->last_line && (*used > 0 || bytes[i] != ' ')) {
            child->last_line[(*used)++] = bytes[i];
            child->last_line[*used] = '\0';
        }
    }
}

static void listen_to(kpca_child *child, int input, const kpca_destination *destination)
{
    size_t used = 0;
    struct pollfd watched = {.fd = input, .events = POLLIN};
    while (!kpca_interrupted(destination)) {
        if (poll(&watched, 1, INTERRUPT_CHECK_MS) > 0) {
            char bytes[1024];
            const ssize_t length = read(input, bytes, sizeof bytes);
            if (length == 0 || (length < 0 && errno != EINTR)) {
                return;
            }
            keep_last_line(child, &used, bytes, length);
        }
    }
}

kpca_child kpca_run_child(const kpca_folder *folder, char *const *arguments)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return (kpca_child){.failure = errno};
    }
    pid_t id = 0;
    kpca_child child = {.failure = start(&id, folder, arguments, ends[1])};
    (void)close(ends[1]);
    if (!child.failure) {
        listen_to(&child, ends[0], folder->destination);
        if (kpca_interrupted(folder->destination)) {
            (void)kill(id, SIGKILL);
            child.failure = EINTR;
        }
        while (waitpid(id, &child.wait_status, 0) < 0 && errno == EINTR) {
        }
    }
    (void)close(ends[0]);
    return child;
}
