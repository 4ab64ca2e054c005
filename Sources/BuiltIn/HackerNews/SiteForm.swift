import AggKit
import Parsing

/// A form on one of the site's pages. It is sent back with every field that it came with, tokens included.
struct SiteForm {
    private let element: Element

    /// The first form on `page` that has a field called `name`.
    init?(withField name: String, on page: Element) {
        let form = page.first("form") { form in form.descendants.contains { $0["name"] == name } }
        guard let form else { return nil }
        element = form
    }

    /// What the form's text area holds.
    var text: String? { element.first("textarea")?.text }

    func has(_ name: String) -> Bool { element.descendants.contains { $0["name"] == name } }

    /// The request that a browser would send after the user had filled in `values`.
    func request(with values: KeyValuePairs<String, String>) throws -> HTTPRequest {
        let filledIn = values.map { ($0.key, $0.value) }
        let untouched = element.all("input").compactMap { input -> (String, String)? in
            // A button is sent only if it was pressed.
            guard let name = input["name"], input["type"] != "submit" else { return nil }
            return values.contains { $0.key == name } ? nil : (name, input["value"] ?? "")
        }
        guard let action = element["action"] else { throw AggError.unknownMarkup("a form has no address") }
        return .form(untouched + filledIn, to: try Site.address(of: action))
    }
}
