// One lazy module, since a lab shows both panels and both import the families.
export { Editor } from "../../panels/editor/Editor.tsx";
export { Watch } from "../../panels/watch/Watch.tsx";
