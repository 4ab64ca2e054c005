import AggKit
import CCurl
import Glibc
import Platform
import Support
import Synchronization

/// Drives any number of transfers through one multi handle on one thread.
///
/// Other threads only post to the mailbox and wake the loop, which is the one call libcurl allows them.
final class Engine: Sendable {
    private typealias Continuation = CheckedContinuation<Exchange.Result, any Error>

    private enum Message {
        case start(ticket: Int, Exchange, CurlNetwork, Continuation)
        case cancel(ticket: Int)
    }

    private struct Job {
        let ticket: Int
        let transfer: Transfer
        let continuation: Continuation
    }

    /// Handshakes and decompression happen on an engine's thread, so there is one for each core, up to four.
    private static let count = min(max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 1), 4)
    private static let running = Mutex<[Int: Engine]>([:])

    /// The engine that holds the connections to `host`, started on first use.
    static func serving(_ host: String) throws -> Engine {
        let slot = Int(StableHash(host).value % UInt64(count))
        return try running.withLock { running in
            let engine = try running[slot] ?? Engine(curl: Curl.shared.get())
            running[slot] = engine
            return engine
        }
    }

    private let curl: Curl
    nonisolated(unsafe) private let multi: Curl.Handle
    private let mailbox = Mutex<[Message]>([])
    private let lastTicket = Atomic(0)

    private init(curl: Curl) throws {
        guard let multi = curl.multiInit() else { throw Curl.unusable }
        (self.curl, self.multi) = (curl, multi)
        agg_multi_set_long(curl.multiSetopt, multi, CURLMOPT_MAXCONNECTS, 400 / Self.count)
        startBlockingWork { self.run() }
    }

    func perform(_ exchange: Exchange, on network: CurlNetwork) async throws -> Exchange.Result {
        let ticket = lastTicket.add(1, ordering: .relaxed).newValue
        return try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { continuation in
                post(.start(ticket: ticket, exchange, network, continuation))
                // The handler may have run before there was anything to cancel.
                if Task.isCancelled { post(.cancel(ticket: ticket)) }
            }
        } onCancel: {
            post(.cancel(ticket: ticket))
        }
    }

    private func post(_ message: Message) {
        let wasEmpty = mailbox.withLock { messages in
            messages.append(message)
            return messages.count == 1
        }
        if wasEmpty { _ = curl.multiWakeup(multi) }
    }

    private func run() {
        var jobs: [Curl.Handle: Job] = [:]
        while true {
            for message in mailbox.withLock({ exchange(&$0, with: []) }) { handle(message, jobs: &jobs) }
            var count: Int32 = 0
            _ = curl.multiPerform(multi, &count)
            while let message = curl.multiInfoRead(multi, &count)?.pointee {
                guard let job = take(message.easy_handle, from: &jobs) else { continue }
                job.continuation.resume(with: Result { try job.transfer.finish(with: message.data.result) })
            }
            _ = curl.multiPoll(multi, nil, 0, jobs.isEmpty ? .max : 1000, nil)
        }
    }

    private func handle(_ message: Message, jobs: inout [Curl.Handle: Job]) {
        switch message {
        case .start(let ticket, let exchange, let network, let continuation):
            do {
                let transfer = try Transfer(exchange, on: network, curl: curl)
                guard curl.multiAdd(multi, transfer.handle) == CURLM_OK else { throw Curl.unusable }
                jobs[transfer.handle] = Job(ticket: ticket, transfer: transfer, continuation: continuation)
            } catch {
                continuation.resume(throwing: error)
            }
        case .cancel(let ticket):
            guard let (handle, job) = jobs.first(where: { $0.value.ticket == ticket }) else { return }
            job.continuation.resume(throwing: CancellationError())
            _ = take(handle, from: &jobs)
        }
    }

    private func take(_ handle: Curl.Handle, from jobs: inout [Curl.Handle: Job]) -> Job? {
        _ = curl.multiRemove(multi, handle)
        return jobs.removeValue(forKey: handle)
    }
}
