import AggKit
import Markup
import Parsing
import Support

/// What the site answered to a form.
enum FormAnswer {
    /// A redirect to an ordinary page, which is how the site says yes.
    case redirect(WebAddress)
    /// A page with a refusal, a question, or the form again.
    case page(Element)
    /// No answer that says anything. The form may or may not have been taken.
    case lost(AggError)

    /// The pages to which the site redirects in order to refuse.
    private static let refusalPaths: Set = ["x", "login", "showlim"]

    /// Sends a form, once.
    init(to form: HTTPRequest, from site: Site) async throws {
        let response: HTTPResponse
        do {
            response = try await site.send(form)
        } catch let failure as AggError {
            self = .lost(failure)
            return
        }
        guard let target = response.redirectTarget.flatMap({ WebAddress($0) }) else {
            self = .page(try Document.html(response.body, charset: "utf-8"))
            return
        }
        // Success and refusal both redirect, so the redirect's target tells them apart.
        let isRefusal = Self.refusalPaths.contains(target.segments.first ?? "") || target[parameter: "fnop"] != nil
        guard isRefusal else {
            self = .redirect(target)
            return
        }
        self = .page(try await site.document(at: target.description))
    }
}

extension AggError {
    /// The error for a page that refuses something, in the site's own words.
    ///
    /// - Parameter subject: What was refused, such as "the reply".
    static func refusal(of subject: String, on page: Element) -> AggError {
        if SitePage.asksForLogin(page) { return .sessionExpired }
        let content = page.first("tr") { $0["id"] == "bigbox" } ?? page.first("body") ?? page
        let html = content.innerHTML { $0.name == "form" || $0.hasClass("pagetop") || $0.hasClass("athing") }
        let words = PlainText.line(of: Body(html, format: .html)).shortened(to: 400)
        let problem = words.isEmpty ? "did not take \(subject), and gave no reason." : "refused \(subject): \(words)"
        return AggError(.failed, "Hacker News " + problem, remedy: remedy(forRefusal: words))
    }

    /// The error for a change whose answer was lost, and which could not be seen on the site afterwards.
    ///
    /// - Parameter isKnownAbsent: Whether the site was checked afterwards, and did not have the change.
    func unconfirmed(_ subject: String, isKnownAbsent: Bool) -> AggError {
        let finding =
            isKnownAbsent ? "\(subject.withCapital) has not appeared." : "Whether \(subject) was taken is not known."
        return AggError(
            kind, "\(problem) \(finding)", remedy: "Trying again is safe: the site is checked for it first.")
    }

    private static func remedy(forRefusal words: String) -> String? {
        if words.contains("Validation required") {
            return "The site wants a captcha solved, so use a browser for this."
        }
        if words.contains("too fast") { return "Try again in a while." }
        return words.contains("expired link") ? "Try again." : nil
    }
}
