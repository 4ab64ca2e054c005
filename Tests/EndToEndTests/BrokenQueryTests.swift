import StandIn
import Testing

struct BrokenQueryTests {
    @Test func eachCommandThatMeetsAFaultTellsOfIt() async throws {
        let box = try await Sandbox.withoutDefaults()
        box.web.serve("a.example") { _ in Response(rss("one")) }
        try await box.agg("add", "http://a.example/feed", "--tag", "work")
        try await box.agg("view", "rest", "-tag:work")
        for command in [["remove", "Test"], ["refresh"], ["view"], ["list", "rest"]] {
            let errors = try await box.run([Sandbox.agg] + command).errors
            #expect(errors.contains("The view `rest` no longer works"), "\(command)")
        }
    }
}
