// The token stays in this tab's storage and travels in a header, so no other site can make a request that carries it.
export const session = {
  token: () => sessionStorage.getItem("token"),
  begin: (token) => sessionStorage.setItem("token", token),
  end() {
    sessionStorage.clear();
    location.replace("/");
  },
};

// A number that JavaScript would round is kept as it was written.
const exact = (_, value, { source }) =>
  typeof value === "number" && String(value) !== source ? JSON.rawJSON(source) : value;

export async function ask(route, parameters = {}, body = undefined) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const response = await fetch(`/api/v1/${route}?${query}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${session.token() ?? ""}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const answer = JSON.parse(await response.text(), exact);
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
