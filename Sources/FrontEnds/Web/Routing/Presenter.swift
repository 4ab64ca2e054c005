import AccessControl
import Actions
import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Secrets
import Support

/// Turns a ``RouteResult`` into a response: a pane or JSON for our script, and otherwise a page or a redirect.
struct Presenter {
    /// What the script is told of a change. Its counterpart is `Report` in server.js.
    private struct Report: Encodable {
        let isRefused: Bool
        /// Whether the refusal may pass by itself, so that a change which has waited is worth sending again.
        let mayPass: Bool
        /// The toast, as HTML.
        let notice: String?
        let stale: [PageUpdate.Part]
        let destination: String?
        let look: Appearance
    }

    let context: RequestContext

    func response(for answer: RouteResult) async throws -> ServerResponse {
        switch answer {
        case .response(let response):
            return response
        case .screen(let screen):
            return try await response(showing: screen)
        case .done(let update):
            return try response(reporting: update)
        case .problem(let error) where context.isFromScript && context.request.method == "POST":
            var update = PageUpdate()
            update.toast = Toast([Notice(error)])
            return try report(update, refusal: error)
        case .problem(let error):
            return try await response(for: screen(explaining: error))
        }
    }

    private func response(showing screen: PaneContent) async throws -> ServerResponse {
        var response: ServerResponse
        if context.isFromScript {
            response = ServerResponse(screen.html)
        } else {
            response = ServerResponse(try await PageFrame(context: context).page(around: screen), status: screen.status)
            // Unlike `no-store`, this lets Back return to the page as it was left.
            response.headers["Cache-Control"] = "private, no-cache"
        }
        response.headers["Vary"] = RequestContext.scriptHeader
        response.cookies = screen.cookies.map { $0.header(answering: context.request) }
        return response
    }

    /// Answers a change. A redirect names its toast by an id, so that no outside link can forge a message or an undo.
    private func response(reporting update: PageUpdate) throws -> ServerResponse {
        guard !context.isFromScript else { return try report(update, refusal: nil) }
        let id = update.toast.map { context.reader.toasts.keep($0, as: Secrets.newToken()) }
        let next = update.destination ?? context.previousPage?.at(anchor) ?? Href()
        return ServerResponse(redirectingTo: next.with(Toast.parameter, id))
    }

    /// The id of the row or comment that was changed, so that the page reloads scrolled to it.
    private var anchor: String? {
        let segments = context.request.target.segments
        guard segments.count == 3, segments[0] == "item" else { return nil }
        return Ref(segments[1]).map(RowMarkup.id(of:)) ?? CommentMarkup.id(of: ItemKey(segments[1]))
    }

    private func report(_ update: PageUpdate, refusal: AggError?) throws -> ServerResponse {
        let report = Report(
            isRefused: refusal != nil, mayPass: refusal?.mayPass == true, notice: update.toast?.html.text,
            stale: update.stale, destination: update.destination?.text,
            look: Appearance(try context.device.applied(to: context.host.settings.current)))
        return try ServerResponse(json: report)
    }

    private func screen(explaining error: AggError) -> RouteResult {
        let wasChange = context.request.method == "POST"
        let title = wasChange ? "That did not work" : "That cannot be shown"
        return Sheet(title, in: context, status: error.status).screen {
            Notice(error).banner
            if wasChange { Prose.hint("Your browser's Back button returns to the page as you left it.") }
        }
    }
}

extension AggError {
    /// Whether the same request may succeed later with no help from the user.
    fileprivate var mayPass: Bool { kind == .unreachable || kind == .throttled || reason == .libraryBusy }
}
