import AggKit
import FoundationEssentials
import Model
import StandIn
import Support
import Synchronization
import Testing

@testable import Host

struct PolitenessTests {
    /// A site of twenty stories that allows ten requests in ten minutes, and turns away the rest.
    private final class StrictSource: ThreadSource {
        static let url = "http://strict.test/"
        static let limit = RequestLimit(requests: 10, seconds: 600)

        private let starts = Mutex<[Date]>([])
        private let hosts: [String]

        init(hosts: [String]) { self.hosts = hosts }

        var descriptor: SourceDescriptor {
            var descriptor = SourceDescriptor(name: "strict", title: "Strict", hosts: hosts, pace: 1)
            descriptor.limits = [Self.limit]
            return descriptor
        }

        func answer(at now: Date) -> HTTPResponse {
            starts.withLock { starts in
                starts.append(now)
                let recent = starts.count { now.timeIntervalSince($0) < Self.limit.seconds }
                return HTTPResponse(url: "", status: recent > Self.limit.requests ? 429 : 200)
            }
        }

        func page(_ request: PageRequest, in context: SourceContext) -> Page {
            Page(items: (1...20).map { Item(id: "\($0)", title: "Story \($0)") })
        }

        func thread(_ request: ThreadRequest, in context: SourceContext) async throws -> Discussion {
            _ = try await context.http.get(Self.url)
            return Discussion(item: Item(id: request.id), comments: [])
        }
    }

    /// A federated source declares no hosts.
    @Test(arguments: [["strict.test"], []])
    func aPrefetchKeepsWithinASourcesLimits(hosts: [String]) async throws {
        let device = try Device(clock: FakeClock(advancesOnSleep: true))
        let source = StrictSource(hosts: hosts)
        device.web.network.answer(StrictSource.url) { [clock = device.clock] _ in source.answer(at: clock.now) }
        let host = try device.process { $0.sources = [source] }
        let request = TimelineRequest(Selection(.subscriptions), names: ["strict:all"], tags: [])
        let report = try await host.prefetcher.prefetch(host.refresher.freshen(request).selection)
        #expect(report.threads == 20 && report.failures.isEmpty)
    }

    @Test func aPauseSparesTheHostsOtherFeedsWhichGoFirstNextTime() async throws {
        let device = try Device()
        let addresses = (1...60).map { "http://shared.test/\($0)" }
        let allowance = Mutex(45)
        for address in addresses {
            device.web.network.answer(address) { _ in
                let isAllowed = allowance.withLock { left in
                    left -= 1
                    return left >= 0
                }
                let refusal = HTTPResponse(url: "", status: 429, headers: ["Retry-After": "60"])
                return isAllowed ? Publishers.rss("Shared", []) : refusal
            }
        }
        let outlines = addresses.map { #"<outline xmlUrl="\#($0)"/>"# }
        _ = try await device.importText("<opml><body>\(outlines.joined())</body></opml>")

        #expect(try await device.refresh().succeeded == 45)
        #expect(device.web.network.requests.count <= 49)
        let order = FetchBatch.pausedFirst(try await device.feeds().map { FetchRequest($0) })
        #expect(order.prefix(15).allSatisfy { $0.feed.state.fetchedAt == nil })
    }
}
