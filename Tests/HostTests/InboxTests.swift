import AggKit
import FoundationEssentials
import StandIn
import Synchronization
import Testing

@testable import Host

struct InboxTests {
    /// Gives one reply, and notes how far back it was asked to look.
    private final class Mailbox: InboxSource {
        static let replyTime = FakeClock.defaultStart - hour

        let descriptor = SourceDescriptor(name: "mail", title: "Mail")
        let askedSince = Mutex<[Date]>([])

        func page(_ request: PageRequest, in context: SourceContext) -> Page { Page(items: []) }

        func inbox(in context: SourceContext) -> [Item] { [Item(id: "1", title: "Reply", published: Self.replyTime)] }

        func inbox(since: Date, in context: SourceContext) -> [Item] {
            askedSince.withLock { $0.append(since) }
            return inbox(in: context)
        }
    }

    @Test func aSourceIsAskedForAllSinceItsNewestStoredReply() async throws {
        let device = try Device()
        let mailbox = Mailbox()
        let host = try device.process { $0.sources = [mailbox] }
        _ = try await host.inbox.replies(on: "mail")
        device.clock.advance(by: 60 * day)
        _ = try await host.inbox.replies(on: "mail")
        #expect(mailbox.askedSince.withLock { $0 } == [FakeClock.defaultStart - 30 * day, Mailbox.replyTime])
    }
}
