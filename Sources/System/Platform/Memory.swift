import CLinux

package enum Memory {
    /// For a process that runs for long. With a heap for each thread, as is usual, each keeps the most that it ever held.
    package static func limitHeaps() { mallopt(M_ARENA_MAX, 2) }

    /// Hands freed memory back to the system, which the allocator does not do by itself.
    package static func giveBackUnused() { malloc_trim(0) }
}
