/// A query saved under a name that works wherever a feed's does.
package struct View: Sendable, Hashable {
    package let name: String
    package let query: String

    package init(name: String, query: String) {
        self.name = name
        self.query = query
    }
}
