import AggKit
import HTTPServer
import Host
import Hypertext
import Model
import Support

/// The service worker, and what it fetches so that the web reader works without the server.
struct OfflineRoutes: Handlers {
    static let routes = [
        get("worker.js", isPublic: true, worker),
        get("ping", isPublic: true, ping),
        get("offline/index", index),
        get("offline/items", items),
        get("offline/page", page),
        get("offline/places", places),
        get("offline/signed-out", signedOut),
    ]

    private static let mostItemsAtOnce = 50

    let context: RequestContext

    /// A worker controls only the paths below its own, so this script stands at the root and imports the real one.
    private func worker() throws -> RouteResult {
        let script = "import \(try StaticFiles.address(of: "worker.js").text.jsonText());\n"
        return .response(ServerResponse(text: script, type: "text/javascript; charset=utf-8"))
    }

    /// Answers at once, which lets the script tell a slow site from a slow network.
    private func ping() -> RouteResult { .response(ServerResponse(text: "Here.\n")) }

    private func index() async throws -> RouteResult {
        let index = try OfflineIndex(await host.offlineSets.current(), context: context)
        return .response(try ServerResponse(json: index))
    }

    private func items() async throws -> RouteResult {
        let refs = context.refs("refs")
        guard refs.count <= Self.mostItemsAtOnce else {
            throw AggError(.misuse, "Ask for at most \(Self.mostItemsAtOnce) items at once.")
        }
        let items = try await host.timeline.items(at: refs)
        return .response(try ServerResponse(json: await OfflineCopyWriter(context: context).copies(of: items)))
    }

    /// The page that the worker shows when the server cannot be reached. The script fills it from the kept copies.
    private func page() async throws -> RouteResult {
        .screen(OfflinePage(context: context, uiState: try await context.uiState()).screen)
    }

    /// The page that the worker shows in its place after signing out. It holds nothing of the library.
    private func signedOut() -> RouteResult {
        let body = HTML.body(.class("door")) {
            HTML.main {
                HTML.h1 { "Signed out" }
                Prose.hint(
                    "The copies on this device are erased. The sign-in ends on the server too, as soon as this "
                        + "browser reaches it.")
            }
        }
        let shell = PageShell(title: "Signed out", look: Appearance(context.settings), scripts: ["signed-out-page.js"])
        return .response(ServerResponse(shell.html(with: body)))
    }

    private func places() async throws -> RouteResult {
        let pane = PlacesPane(try await WebSidebar(context: context, mayBeStale: false), current: nil)
        return .response(ServerResponse(text: pane.unfolded.text, type: "text/html; charset=utf-8"))
    }
}
