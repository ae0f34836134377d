# The agent works in /workspace/app, reads documentation, and pushes its own branches to one organisation.
apiVersion: sallyport.dev/v1alpha1
kind: ToolPolicy
metadata:
  name: coding
spec:
  rules:
    - {name: workspace, decision: Allow, match: {within: [/workspace]}}
    - name: git-internals
      decision: Deny
      reason: Hooks and settings in .git would make git run programs. Use the git tools.
      match:
        profiles: [filesystem]
        roles: [write-path, delete-path]
        when: "[args.?path, args.?source, args.?destination].exists(p, p.orValue('').matches('(?i)/[.]git(/|$)'))"
    - name: one-repository
      decision: Deny
      reason: Use the git tools on /workspace/app. A folder elsewhere could pass for a repository with settings of its own.
      match: {profiles: [git], arguments: [path], when: "args.path != '/workspace/app'"}
    - {name: local-refs, decision: Allow, match: {roles: [git-ref]}}
    - {name: own-repositories, decision: Allow, match: {roles: [git-remote], domains: [git.example.com/acme/*]}}
    - name: own-branches
      decision: Deny
      reason: Push to a branch under agent/, and open a pull request.
      match: {tools: [git_push], roles: [git-ref]}
      unless: [{values: [refs/heads/agent/*]}]
    - name: force
      decision: Escalate
      reason: A forced push can lose other people's work.
      match: {tools: [git_push], when: "args.?force.orValue(false) || args.?forceWithLease.orValue(false)"}
    - {name: documentation, decision: Allow, match: {roles: [url], domains: ["*.docs.example.com"]}}
  tests:
    - {call: {server: fs, tool: write_file, arguments: {path: /workspace/app/a, content: a}}, expect: Allow}
    - {call: {server: fs, tool: write_file, arguments: {path: /workspace/app/.git/config, content: a}}, expect: Deny}
    - {call: {server: fs, tool: write_file, arguments: {path: /workspace/app/sub/.git/config, content: a}}, expect: Deny}
    - {call: {server: git, tool: git_status, arguments: {path: /workspace/other}}, expect: Deny}
    - name: a push to its own branch
      call:
        server: git
        tool: git_push
        arguments: {path: /workspace/app, remote: "https://git.example.com/acme/app.git", branch: agent/fix}
      expect: Allow
    - name: a push that lands on main
      call:
        server: git
        tool: git_push
        arguments: {path: /workspace/app, remote: "https://git.example.com/acme/app.git", branch: agent/fix, remoteBranch: main}
      expect: Deny
      rule: own-branches
    - {call: {server: web, tool: fetch, arguments: {url: "https://java.docs.example.com/api"}}, expect: Allow}
    - {call: {server: web, tool: fetch, arguments: {url: "https://paste.example.net/?q=secret"}}, expect: Deny}
