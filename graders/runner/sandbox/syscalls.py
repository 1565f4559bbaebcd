"""The system calls that a confined kernel may make. Any other fails as if it did not exist."""

# fmt: off
ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync flock
    fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 link linkat symlink symlinkat mknod mknodat umask

    brk mmap munmap mremap mprotect madvise msync mincore membarrier

    fork vfork execve execveat exit exit_group wait4 waitid futex set_robust_list
    set_tid_address rseq arch_prctl sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min getpriority getcpu

    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer timer_create timer_settime timer_delete
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times

    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 accept accept4 sendto recvfrom recvmsg shutdown getsockname
    getpeername getsockopt setsockopt

    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp
    getpgid getsid getrlimit setrlimit getrusage getrandom uname sysinfo
""".split()

# Landlock does not guard a file's mode or times, and a new session would outlive the kernel. But
# shutil, subprocess and ZeroMQ make these calls in passing, so they succeed and do nothing.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    setsid setpgid sched_setscheduler sched_setparam
""".split()

# Callers know what to do when a file system lacks these. One fallocate could fill a disk at once.
UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr
""".split()

# Truncating by name is not guarded before Landlock 3.
DENIED = "socket connect bind listen ptrace truncate".split()
# fmt: on
