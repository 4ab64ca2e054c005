import Support

/// A setting whose value has a type.
package struct Setting<Value>: Sendable {
    package let definition: SettingDefinition
    /// Reads text that the definition has accepted.
    let parse: @Sendable (String) -> Value
}

extension Setting where Value == Int {
    package init(_ name: String, in range: ClosedRange<Int>, default value: Int, summary: String) {
        definition = SettingDefinition(name: name, kind: .number(range), defaultText: String(value), summary: summary)
        parse = { Int($0) ?? value }
    }
}

extension Setting where Value == Bool {
    package init(_ name: String, default value: Bool, summary: String) {
        definition = SettingDefinition(name: name, kind: .flag, defaultText: String(value), summary: summary)
        parse = { $0 == "true" }
    }
}

extension Setting where Value == Double? {
    /// A length of time in seconds, or `nil` for `never`.
    package init(_ name: String, defaultSpan span: String, summary: String) {
        definition = SettingDefinition(name: name, kind: .span, defaultText: span, summary: summary)
        parse = { TimeSpan.seconds(in: $0) }
    }
}

extension Setting where Value == String? {
    /// A path, which is unset by default.
    package init(path name: String, summary: String) {
        definition = SettingDefinition(name: name, kind: .path, defaultText: "", summary: summary)
        parse = { $0.isEmpty ? nil : $0 }
    }

    /// A web address, which is unset by default.
    package init(address name: String, summary: String) {
        definition = SettingDefinition(name: name, kind: .address, defaultText: "", summary: summary)
        parse = { $0.isEmpty ? nil : $0 }
    }
}

extension Setting where Value == [String] {
    /// - Parameter namedKeys: The keys that are not a character, alone or with Ctrl.
    package init(_ name: String, defaultKeys keys: String, namedKeys: Set<String>, summary: String) {
        definition = SettingDefinition(name: name, kind: .keys(named: namedKeys), defaultText: keys, summary: summary)
        parse = { $0.split(separator: " ").map(String.init) }
    }

    /// A program and its arguments.
    package init(_ name: String, defaultProgram program: String, summary: String) {
        definition = SettingDefinition(name: name, kind: .program, defaultText: program, summary: summary)
        parse = { ShellWords.split($0) }
    }
}

extension Setting where Value: CaseIterable & RawRepresentable<String> & Sendable {
    package init(_ name: String, default value: Value, summary: String) {
        let kind = SettingDefinition.Kind.choice(Value.allCases.map(\.rawValue))
        definition = SettingDefinition(name: name, kind: kind, defaultText: value.rawValue, summary: summary)
        parse = { Value(rawValue: $0) ?? value }
    }
}
