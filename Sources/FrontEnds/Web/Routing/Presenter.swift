import Admission
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Secrets
import Support

/// Makes a response of an answer: for our script, a pane or JSON, and for a browser alone, a page or a redirect.
struct Presenter {
    /// What the script is told of a change. Its counterpart is `Report` in server.js.
    private struct Report: Encodable {
        let isRefused: Bool
        /// As markup.
        let notice: String?
        let stale: [Outcome.Part]
        let destination: String?
        let look: Look
    }

    let visit: Visit

    func response(for answer: Answer) async throws -> ServerResponse {
        switch answer {
        case .response(let response):
            return response
        case .screen(let screen):
            return try await response(showing: screen)
        case .done(let outcome):
            return try response(reporting: outcome)
        case .problem(let error) where visit.isFromScript && visit.request.method == "POST":
            var outcome = Outcome()
            outcome.notice = Notice(error)
            return try report(outcome, noticeID: nil, isRefused: true)
        case .problem(let error):
            return try await response(showing: screen(explaining: error))
        }
    }

    private func response(showing screen: Screen) async throws -> ServerResponse {
        var response: ServerResponse
        if visit.isFromScript {
            response = ServerResponse(screen.html)
        } else {
            response = ServerResponse(try await Frame(visit: visit).page(around: screen), status: screen.status)
            // Unlike `no-store`, this lets Back return to the page as it was left.
            response.headers["Cache-Control"] = "private, no-cache"
        }
        response.headers["Vary"] = Visit.scriptHeader
        response.cookies = screen.cookies.map { $0.header(answering: visit.request) }
        return response
    }

    /// A notice travels by an id, so that no link from elsewhere can put words in the page or offer an undo.
    private func response(reporting outcome: Outcome) throws -> ServerResponse {
        let id = outcome.notice.map { visit.reader.notices.keep($0, as: Secrets.newToken()) }
        guard !visit.isFromScript else { return try report(outcome, noticeID: id, isRefused: false) }
        let next = outcome.destination ?? visit.previousPage?.at(anchor) ?? Href()
        return ServerResponse(redirectingTo: next.with(Notice.parameter, id))
    }

    /// The row or the comment that a change was to, so that the page comes back where it was.
    private var anchor: String? {
        let segments = visit.request.target.segments
        guard segments.count == 3, segments[0] == "item" else { return nil }
        return Ref(segments[1]).map(StoryRows.id(of:)) ?? CommentTree.id(of: ItemKey(segments[1]))
    }

    private func report(_ outcome: Outcome, noticeID: String?, isRefused: Bool) throws -> ServerResponse {
        let report = Report(
            isRefused: isRefused, notice: outcome.notice?.toast(id: noticeID).text, stale: outcome.stale,
            destination: outcome.destination?.text, look: Look(visit.host.settings.current))
        return try ServerResponse(json: report)
    }

    private func screen(explaining error: AggError) -> Screen {
        let wasChange = visit.request.method == "POST"
        var screen = Sheet(wasChange ? "That did not work" : "That cannot be shown", in: visit).screen {
            Notice(error).banner
            if wasChange { Prose.hint("Your browser's Back button returns to the form as you left it.") }
        }
        screen.status = error.status
        return screen
    }
}
