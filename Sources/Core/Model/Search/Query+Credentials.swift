import Support

extension Query {
    /// The text of a query without the `user:password@` of any feed that it names. Words to look for stay as they are.
    package static func removingCredentials(from text: String) throws -> String {
        var result = text
        for case .feed(let name) in try Query(text).leaves where name != name.withoutCredentials {
            result = result.replacing(name, with: name.withoutCredentials)
        }
        return result
    }
}
