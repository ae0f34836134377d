package dev.sallyport.cli.ironcurtain;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.sallyport.spec.Role;
import java.util.Locale;

/** IronCurtain's roles. Those with a {@link Role} are its resources; it gives the others no decision of their own. */
enum SourceRole {
    READ_PATH(Role.READ_PATH),
    WRITE_PATH(Role.WRITE_PATH),
    DELETE_PATH(Role.DELETE_PATH),
    WRITE_HISTORY(Role.WRITE_HISTORY),
    DELETE_HISTORY(Role.DELETE_HISTORY),
    FETCH_URL(Role.URL),
    GIT_REMOTE_URL(Role.GIT_REMOTE),
    GITHUB_OWNER(Role.IDENTIFIER),
    GITHUB_REPO(Role.IDENTIFIER),
    PROXY_DOMAIN(Role.IDENTIFIER),
    BRANCH_NAME(Role.NONE),
    COMMIT_MESSAGE(Role.NONE),
    EMAIL_ADDRESS(Role.NONE),
    EMAIL_BODY(Role.NONE),
    SHARE_PERMISSION(Role.NONE),
    NONE(Role.NONE);

    final Role role;

    SourceRole(Role role) {
        this.role = role;
    }

    boolean isResource() {
        return role != Role.NONE;
    }

    @JsonValue
    String written() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
