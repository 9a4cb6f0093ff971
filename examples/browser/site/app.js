const route = new URLSearchParams(location.search).get("page") ?? "home";
const main = document.querySelector("main");
main.append(document.getElementById(route).content);
