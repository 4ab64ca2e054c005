import AggKit

extension Web {
    /// The world of a source that is tested in this process: these sites, no cookies and an empty store.
    package var context: SourceContext { SourceContext(http: self, cookies: Forgetful(), store: Forgetful()) }
}

private struct Forgetful: CookieStore, KeyValueStore {
    func cookie(named name: String, for host: String) -> String? { nil }
    func setCookie(_ value: String?, named name: String, for host: String) {}
    func value(for key: String) -> String? { nil }
    func setValue(_ value: String?, for key: String) {}
}
