import AggKit
import Dispatch
import Markup
import Support
import Testing

@testable import Syndication

struct RecipeLimitTests {
    private let list = Array(String(repeating: "<li><a href=/>Post</a></li>", count: 100).utf8)

    @Test func xPathEndsWhenItsBudgetIsSpent() throws {
        let page = try XPathPage(asWritten: list, charset: nil)
        let budget = SelectorBudget(steps: 10_000)
        #expect(try page.matches("//li", budget: budget).count == 100)
        let error = #expect(throws: AggError.self) {
            try page.matches("//li[count(//li[a = //a]) > 0]", budget: budget)
        }
        #expect(error?.problem == "The selectors take too long on this page.")
    }

    @Test func cssEndsWhenItsBudgetIsSpent() throws {
        let page = try Document.page(list)
        let budget = SelectorBudget(steps: 10_000)
        #expect(try Selector("li:has(a)").matches(in: page, budget: budget).count == 100)
        #expect(throws: AggError.self) { try Selector("li:has(~ li:has(~ li))").matches(in: page, budget: budget) }
    }

    @Test func aLaterSiblingCostsOnlyTheWayToIt() throws {
        let rows = try Selector("li").matches(in: Document.page(list))
        let budget = SelectorBudget(steps: 2 * rows.count)
        let parts = try rows.dropLast().map { try Selector("~ li").part(of: $0, budget: budget) }
        #expect(parts == Array(rows.dropFirst()))
    }

    @Test func anElementWithThousandsOfAttributesIsRefusedButSuchAScriptIsNot() throws {
        let words = (0...5000).map { "a\($0)" }.joined(separator: " ")
        #expect(throws: AggError.self) { try Document.pageAsWritten(Array("<p \(words)>".utf8)) }
        let harmless = "<script>if (a<b) { \(words) }</script><!-- <i \(words)> --><p title='\(words)'>Text"
        #expect(try Document.pageAsWritten(Array(harmless.utf8)).first("p")?.text == "Text")
    }

    @Test func workThatNeverEndsIsLeftBehindAtTheTimeout() async throws {
        let release = DispatchSemaphore(value: 0)
        defer { release.signal() }
        let error = await #expect(throws: AggError.self) { try await RecipeRunner.run(timeout: 0) { release.wait() } }
        #expect(error?.reason == .timedOut)
    }
}
