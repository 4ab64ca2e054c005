import AggKit
import CLinux
@preconcurrency import Dispatch
import Glibc

extension Path {
    /// Signals that a file in one of `folders` was closed after writing, replaced or removed. Waiting costs nothing.
    package static func changes(in folders: [Path]) throws -> AsyncStream<Void> {
        let watch = Descriptor(inotify_init1(Int32(IN_CLOEXEC | IN_NONBLOCK)))
        guard watch.number >= 0 else { throw AggError.system("watch for changes") }
        for folder in folders where folder.exists {
            let mask = UInt32(IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE)
            guard inotify_add_watch(watch.number, folder.description, mask) >= 0 else {
                defer { watch.close() }
                throw AggError.system("watch \(folder)")
            }
        }
        return AsyncStream(bufferingPolicy: .bufferingNewest(1)) { continuation in
            let source = DispatchSource.makeReadSource(fileDescriptor: watch.number)
            source.setEventHandler { if (try? watch.readChunk()) != nil { continuation.yield() } }
            source.setCancelHandler { watch.close() }
            continuation.onTermination = { _ in source.cancel() }
            source.activate()
        }
    }
}
